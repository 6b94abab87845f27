/* Timer_A3 and Timer_B7 (SLAU049, chapters 11 and 12). The count is worked out when it is needed,
   and an event waits only for a match that would change something. */
#include "msp430/mcu.h"

struct MspTimerLayout {
    unsigned control, vector_word, channels, aclk_channel, overflow_code;
    MspVector first_vector, other_vector;
    MspDmaTrigger channel0_trigger, channel2_trigger;
};

static const MspTimerLayout layouts[] = {
    {0x160, 0x12E, 3, 2, 10, VECTOR_TIMER_A0, VECTOR_TIMER_A1, TRIGGER_TACCR0, TRIGGER_TACCR2},
    {0x180, 0x11E, 7, 6, 14, VECTOR_TIMER_B0, VECTOR_TIMER_B1, TRIGGER_TBCCR0, TRIGGER_TBCCR2},
};

/* Word offsets from the control register. */
enum { CONTROL, CHANNEL_CONTROL, COUNT = 8, CHANNEL_VALUE };
enum { OVERFLOW_FLAG = 1, OVERFLOW_ENABLE = 2, CLEAR = 4 };
enum { STOPPED, UP, CONTINUOUS, UP_DOWN };
enum { FROM_ACLK = 1, FROM_SMCLK };
enum { CCIFG = 0x1, COV = 0x2, OUT = 0x4, CCI = 0x8, CCIE = 0x10, OUTMOD = 0xE0, CAP = 0x100 };
enum { ON_RISING = 0x4000, ON_FALLING = 0x8000, NO_MATCH = 0x40000 };

static uint16_t *registers(const MspTimer *timer) {
    return &WORD_REGISTER(timer->mcu, timer->layout->control);
}

static uint16_t *control_of(const MspTimer *timer, unsigned channel) {
    return &registers(timer)[CHANNEL_CONTROL + channel];
}

static unsigned mode(const MspTimer *timer) { return registers(timer)[CONTROL] >> 4 & 3; }
static unsigned source(const MspTimer *timer) { return registers(timer)[CONTROL] >> 8 & 3; }
static unsigned divider(const MspTimer *timer) {
    return 1u << (registers(timer)[CONTROL] >> 6 & 3);
}
static bool is_timer_b(const MspTimer *timer) { return timer->layout == &layouts[1]; }

static uint32_t round_length(const MspTimer *timer) {
    static const uint8_t bits[] = {16, 12, 10, 8};
    uint32_t top = registers(timer)[CHANNEL_VALUE];
    if (mode(timer) == UP) return top + 1;
    if (mode(timer) == UP_DOWN) return top ? 2 * top : 1;
    return 1u << bits[is_timer_b(timer) ? registers(timer)[CONTROL] >> 11 & 3 : 0];
}

static bool counts_down(const MspTimer *timer) {
    return mode(timer) == UP_DOWN && timer->position > timer->length / 2;
}

static uint32_t ticks_to_position(const MspTimer *timer, uint32_t position) {
    return position - timer->position + (position > timer->position ? 0 : timer->length);
}

static uint32_t ticks_to_count(const MspTimer *timer, uint32_t count) {
    if (mode(timer) != UP_DOWN)
        return count < timer->length ? ticks_to_position(timer, count) : NO_MATCH;
    if (count > timer->length / 2) return NO_MATCH;
    return (uint32_t)earlier(ticks_to_position(timer, count),
                             ticks_to_position(timer, timer->length - count));
}

static uint32_t ticks_to_channel(const MspTimer *timer, unsigned channel) {
    if (*control_of(timer, channel) & CAP) return NO_MATCH;
    return ticks_to_count(timer, registers(timer)[CHANNEL_VALUE + channel]);
}

/* The code that the vector word gives for the highest request, or 0. */
static unsigned highest_request(const MspTimer *timer) {
    for (unsigned channel = 1; channel < timer->layout->channels; channel++)
        if (!(~*control_of(timer, channel) & (CCIFG | CCIE))) return 2 * channel;
    bool overflows = !(~registers(timer)[CONTROL] & (OVERFLOW_FLAG | OVERFLOW_ENABLE));
    return overflows ? timer->layout->overflow_code : 0;
}

static void set_flag(MspTimer *timer, unsigned channel) {
    uint16_t *control = control_of(timer, channel);
    const MspTimerLayout *layout = timer->layout;
    bool triggers = (channel == 0 || channel == 2) && !(*control & (CCIFG | CCIE));
    MspDmaTrigger trigger = channel ? layout->channel2_trigger : layout->channel0_trigger;
    if (!(triggers && msp_dma_trigger(timer->mcu, trigger))) *control |= CCIFG;
}

/* Table 11-2: what each output mode does at the channel's own match, and at channel 0's. */
static void drive_output(MspTimer *timer, unsigned channel, bool own_match) {
    enum { KEEP, SET, RESET, TOGGLE };
    static const uint8_t at_own[] = {KEEP, SET, TOGGLE, SET, TOGGLE, RESET, TOGGLE, RESET};
    static const uint8_t at_first[] = {KEEP, KEEP, RESET, RESET, KEEP, KEEP, SET, SET};
    unsigned action = (own_match ? at_own : at_first)[*control_of(timer, channel) >> 5 & 7];
    if (action == SET || action == RESET) timer->outputs &= ~(1u << channel);
    if (action == SET || action == TOGGLE) timer->outputs ^= 1u << channel;
}

static void pass_matches(MspTimer *timer, int64_t ticks) {
    ticks = earlier(ticks, NO_MATCH - 1);
    bool first_matches = ticks_to_channel(timer, 0) <= ticks;
    for (unsigned channel = 0; channel < timer->layout->channels; channel++) {
        if (ticks_to_channel(timer, channel) <= ticks) {
            set_flag(timer, channel);
            drive_output(timer, channel, true);
        }
        if (first_matches && channel) drive_output(timer, channel, false);
    }
    if (ticks_to_position(timer, 0) <= ticks) registers(timer)[CONTROL] |= OVERFLOW_FLAG;
}

static void catch_up(MspTimer *timer) {
    Time elapsed = timer->mcu->node->now - timer->last_tick;
    if (!timer->period || elapsed < timer->period) return;
    int64_t ticks = elapsed < 2 * timer->period ? 1 : elapsed / timer->period;
    if (ticks >= timer->ticks_to_match) pass_matches(timer, ticks);
    timer->ticks_to_match -= (uint32_t)earlier(ticks, timer->ticks_to_match);
    timer->last_tick += ticks * timer->period;
    ticks += timer->position;
    timer->position = (uint32_t)(ticks < timer->length ? ticks : ticks % timer->length);
    registers(timer)[COUNT] =
        (uint16_t)(counts_down(timer) ? timer->length - timer->position : timer->position);
}

static void schedule_match(MspTimer *timer) {
    uint32_t ticks = NO_MATCH;
    if (timer->period) {
        if (!(registers(timer)[CONTROL] & OVERFLOW_FLAG)) ticks = ticks_to_position(timer, 0);
        for (unsigned channel = 0; channel < timer->layout->channels; channel++) {
            uint16_t control = *control_of(timer, channel);
            if (control & OUTMOD) ticks = (uint32_t)earlier(ticks, ticks_to_channel(timer, 0));
            if (control & OUTMOD || !(control & CCIFG))
                ticks = (uint32_t)earlier(ticks, ticks_to_channel(timer, channel));
        }
    }
    timer->ticks_to_match = ticks;
    Time at = ticks == NO_MATCH ? NEVER : timer->last_tick + ticks * timer->period;
    if (at != timer->match.at) event_schedule(timer->mcu->node, &timer->match, at);
}

static void update(MspTimer *timer) {
    schedule_match(timer);
    msp_request(timer->mcu, timer->layout->first_vector,
                !(~*control_of(timer, 0) & (CCIFG | CCIE)));
    msp_request(timer->mcu, timer->layout->other_vector, highest_request(timer));
}

static void match_due(void *context) {
    MspTimer *timer = context;
    uint8_t outputs = timer->outputs;
    catch_up(timer);
    update(timer);
    if (outputs != timer->outputs) msp_adc_update(timer->mcu);
}

static bool takes_aclk(const MspTimer *timer, unsigned channel) {
    return channel == timer->layout->aclk_channel && (*control_of(timer, channel) >> 12 & 3) == 1;
}

/* Inputs A and B are pins (SLAS368, "signal connections"); the other two are ground and supply. */
static bool input_level(const MspTimer *timer, unsigned channel) {
    const Mcu *mcu = timer->mcu;
    unsigned input = *control_of(timer, channel) >> 12 & 3;
    if (input >= 2) return input == 3;
    if (takes_aclk(timer, channel))
        return mcu->clocks.aclk && mcu->node->now - msp_aclk_edge(mcu) < mcu->clocks.aclk / 2;
    if (!is_timer_b(timer) && input && channel) return false;
    unsigned port = is_timer_b(timer) ? PORT4 : input ? PORT2 : PORT1;
    unsigned pin = is_timer_b(timer) ? channel : input ? 2 : channel + 1;
    return (mcu->node->port_levels[port] & msp_port_selected(mcu, port)) >> pin & 1;
}

static void sample_input(MspTimer *timer, unsigned channel) {
    uint16_t *control = control_of(timer, channel);
    bool level = input_level(timer, channel);
    if (level == !!(*control & CCI)) return;
    *control ^= CCI;
    if (!(*control & CAP && *control & (level ? ON_RISING : ON_FALLING))) return;
    if (*control & CCIFG) *control |= COV;
    registers(timer)[CHANNEL_VALUE + channel] = registers(timer)[COUNT];
    set_flag(timer, channel);
}

static void schedule_aclk_edge(MspTimer *timer) {
    Mcu *mcu = timer->mcu;
    unsigned channel = timer->layout->aclk_channel;
    Time at = NEVER, period = mcu->clocks.aclk;
    if (period && mode(timer) && *control_of(timer, channel) & CAP && takes_aclk(timer, channel))
        at = msp_aclk_edge(mcu) + (input_level(timer, channel) ? period / 2 : period);
    if (at != timer->aclk_edge.at) event_schedule(mcu->node, &timer->aclk_edge, at);
}

static void aclk_edge_due(void *context) {
    MspTimer *timer = context;
    catch_up(timer);
    sample_input(timer, timer->layout->aclk_channel);
    update(timer);
    schedule_aclk_edge(timer);
}

void msp_timer_pins_changed(MspTimer *timer) {
    catch_up(timer);
    for (unsigned channel = 0; channel < timer->layout->channels; channel++)
        if (!takes_aclk(timer, channel)) sample_input(timer, channel);
    update(timer);
}

static Time tick_period(const MspTimer *timer) {
    const MspClocks *clocks = &timer->mcu->clocks;
    if (mode(timer) == STOPPED || timer->length == 1) return 0;
    if (source(timer) == FROM_ACLK) return clocks->aclk * divider(timer);
    return source(timer) == FROM_SMCLK ? clocks->smclk * divider(timer) : 0;
}

static void stop(MspTimer *timer) {
    if (timer->period)
        timer->progress =
            (double)(timer->mcu->node->now - timer->last_tick) / (double)timer->period;
    timer->period = 0;
}

static void start(MspTimer *timer) {
    const Mcu *mcu = timer->mcu;
    if (!(timer->period = tick_period(timer))) return;
    if (source(timer) == FROM_ACLK)
        timer->last_tick =
            msp_aclk_edge(mcu) - (Time)(timer->progress * divider(timer)) * mcu->clocks.aclk;
    else
        timer->last_tick = mcu->node->now - (Time)(timer->progress * (double)timer->period + 0.5) +
                           mcu->clocks.dco_slip;
}

void msp_timer_retime(MspTimer *timer) {
    if (*control_of(timer, timer->layout->aclk_channel) & CAP) schedule_aclk_edge(timer);
    if (tick_period(timer) == timer->period) return;
    catch_up(timer);
    stop(timer);
    start(timer);
    update(timer);
}

/* After a write to the mode, the count or the period. A count past the top rolls over next. */
static void restart(MspTimer *timer, bool down) {
    uint32_t count = registers(timer)[COUNT];
    timer->length = round_length(timer);
    if (mode(timer) == UP_DOWN && count > timer->length / 2) count = timer->length / 2;
    if (mode(timer) == UP_DOWN && down && count) count = timer->length - count;
    timer->position = (uint32_t)earlier(count, timer->length - 1);
    stop(timer);
    start(timer);
    schedule_aclk_edge(timer);
}

static void write_channel_control(MspTimer *timer, unsigned channel, uint16_t value) {
    uint16_t *control = control_of(timer, channel);
    bool had_aclk = takes_aclk(timer, channel) && timer->aclk_edge.at != NEVER;
    *control = (value & ~CCI) | (*control & CCI);
    if (!takes_aclk(timer, channel))
        sample_input(timer, channel);
    else if (!had_aclk)
        *control = (value & ~CCI) | (input_level(timer, channel) ? CCI : 0);
    if (channel == timer->layout->aclk_channel) schedule_aclk_edge(timer);
    if (value & OUTMOD || !(value & OUT) == !(timer->outputs >> channel & 1)) return;
    timer->outputs ^= 1u << channel;
    msp_adc_update(timer->mcu);
}

static void write_control(MspTimer *timer, uint16_t value, bool down) {
    registers(timer)[CONTROL] = value & ~CLEAR;
    if (value & CLEAR) {
        registers(timer)[COUNT] = 0;
        timer->progress = 0;
        timer->period = 0;
    }
    restart(timer, down);
}

/* Any access to the vector word clears the flag that it reports. */
static uint16_t take_request(MspTimer *timer) {
    unsigned code = highest_request(timer);
    if (code == timer->layout->overflow_code)
        registers(timer)[CONTROL] &= ~OVERFLOW_FLAG;
    else if (code)
        *control_of(timer, code / 2) &= ~CCIFG;
    update(timer);
    return (uint16_t)code;
}

uint16_t msp_timer_read(MspTimer *timer, unsigned address) {
    catch_up(timer);
    return address == timer->layout->vector_word ? take_request(timer) : registers(timer)[COUNT];
}

void msp_timer_write(MspTimer *timer, unsigned address, uint16_t value) {
    unsigned index = (address - timer->layout->control) / 2;
    catch_up(timer);
    bool down = counts_down(timer);
    if (address == timer->layout->vector_word) {
        take_request(timer);
    } else if (index == CONTROL) {
        write_control(timer, value, down);
    } else if (index <= timer->layout->channels) {
        write_channel_control(timer, index - CHANNEL_CONTROL, value);
    } else {
        registers(timer)[index] = value;
        if (index == COUNT || round_length(timer) != timer->length) restart(timer, down);
    }
    update(timer);
}

void msp_timer_acknowledge(MspTimer *timer) {
    catch_up(timer);
    *control_of(timer, 0) &= ~CCIFG;
    update(timer);
}

void msp_timer_reset(MspTimer *timer) {
    timer->outputs = 0;
    write_control(timer, CLEAR, false);
    update(timer);
}

void msp_timers_create(Mcu *mcu) {
    for (unsigned i = 0; i < 2; i++) {
        MspTimer *timer = &mcu->timers[i];
        *timer = (MspTimer){.mcu = mcu, .layout = &layouts[i]};
        event_init(mcu->node, &timer->match, match_due, timer);
        event_init(mcu->node, &timer->aclk_edge, aclk_edge_due, timer);
        mcu->cpu.computed[layouts[i].vector_word / 2] = true;
        mcu->cpu.computed[layouts[i].control / 2 + COUNT] = true;
    }
}
