/* Timers 0 to 3. A counter is brought up to date only when it is read or its interrupt is due. */
#include "avr/counter.h"

#include <string.h>

enum { SOURCES = 5, ASYNC_WRITE_EDGES = 2 };

/* Sources are in the order of counter.h's flags. A bit above 7 is in ETIFR and ETIMSK. */
typedef struct TimerLayout {
    bool wide;
    uint8_t control, count, capture, compare[3];
    uint8_t vectors[SOURCES], bits[SOURCES];
    uint16_t dividers[8];
} Layout;

/* clang-format off */
static const Layout LAYOUTS[4] = {
    {false, TCCR0, TCNT0, 0, {OCR0},
     {VECTOR_TIMER0_COMP, 0, 0, VECTOR_TIMER0_OVF}, {1, 0, 0, 0}, {0, 1, 8, 32, 64, 128, 256, 1024}},
    {true, TCCR1A, TCNT1L, ICR1L, {OCR1AL, OCR1BL, OCR1CL},
     {VECTOR_TIMER1_COMPA, VECTOR_TIMER1_COMPB, VECTOR_TIMER1_COMPC, VECTOR_TIMER1_OVF,
      VECTOR_TIMER1_CAPT}, {4, 3, 8, 2, 5}, {0, 1, 8, 64, 256, 1024}},
    {false, TCCR2, TCNT2, 0, {OCR2},
     {VECTOR_TIMER2_COMP, 0, 0, VECTOR_TIMER2_OVF}, {7, 0, 0, 6}, {0, 1, 8, 64, 256, 1024}},
    {true, TCCR3A, TCNT3L, ICR3L, {OCR3AL, OCR3BL, OCR3CL},
     {VECTOR_TIMER3_COMPA, VECTOR_TIMER3_COMPB, VECTOR_TIMER3_COMPC, VECTOR_TIMER3_OVF,
      VECTOR_TIMER3_CAPT}, {12, 11, 9, 10, 13}, {0, 1, 8, 64, 256, 1024}},
};

typedef struct {
    Slope slope;
    int top;
} Shape;

/* By the WGM bits. */
static const Shape NARROW_SHAPES[4] = {
    {NORMAL, 0xFF}, {DUAL_SLOPE, 0xFF}, {CLEAR_ON_MATCH, TOP_IS_COMPARE}, {FAST_PWM, 0xFF}};
static const Shape WIDE_SHAPES[16] = {
    {NORMAL, 0xFFFF}, {DUAL_SLOPE, 0xFF}, {DUAL_SLOPE, 0x1FF}, {DUAL_SLOPE, 0x3FF},
    {CLEAR_ON_MATCH, TOP_IS_COMPARE}, {FAST_PWM, 0xFF}, {FAST_PWM, 0x1FF}, {FAST_PWM, 0x3FF},
    {DUAL_SLOPE, TOP_IS_CAPTURE}, {DUAL_SLOPE, TOP_IS_COMPARE},
    {DUAL_SLOPE, TOP_IS_CAPTURE}, {DUAL_SLOPE, TOP_IS_COMPARE},
    {CLEAR_ON_MATCH, TOP_IS_CAPTURE}, {NORMAL, 0xFFFF},
    {FAST_PWM, TOP_IS_CAPTURE}, {FAST_PWM, TOP_IS_COMPARE}};
/* clang-format on */

static unsigned word_at(const Avr *avr, unsigned low) {
    return avr->data[low] | avr->data[low + 1] << 8;
}

static void set_word(Avr *avr, unsigned low, unsigned value) {
    avr->data[low] = value;
    avr->data[low + 1] = value >> 8;
}

static Waveform waveform(const Timer *timer) {
    unsigned a = timer->control[0], b = timer->control[1];
    if (!timer->layout->wide) {
        Shape shape = NARROW_SHAPES[(a >> 6 & 1) | (a >> 2 & 2)];
        return (Waveform){shape.slope, shape.top, 0xFF, 0, 1, timer->written};
    }
    Shape shape = WIDE_SHAPES[(a & 3) | (b >> 1 & 12)];
    unsigned capture = word_at(timer->avr, timer->layout->capture);
    return (Waveform){shape.slope, shape.top, 0xFFFF, capture, 3, timer->written};
}

static bool is_asynchronous(const Timer *timer) {
    return timer->layout == LAYOUTS && timer->avr->data[ASSR] & AS0;
}

static const Clock *clock_of(const Timer *timer) {
    return is_asynchronous(timer) ? &timer->avr->crystal : &timer->avr->io_clock;
}

static int64_t clock_ticks(const Clock *clock, Time now) {
    return (earlier(now, clock->stopped_at) - clock->origin) / clock->period;
}

static unsigned divider(const Timer *timer) {
    return timer->layout->dividers[timer->control[timer->layout->wide] & 7];
}

static int64_t *prescaler_zero(const Timer *timer) {
    return &timer->avr->prescaler_zero[timer->layout != LAYOUTS];
}

static int64_t present_tick(const Timer *timer) {
    if (!divider(timer)) return 0;
    int64_t ticks = clock_ticks(clock_of(timer), timer->avr->node->now) - *prescaler_zero(timer);
    return ticks >> __builtin_ctz(divider(timer));
}

/* This timer's sources that are set in TIFR and ETIFR, or in TIMSK and ETIMSK. */
static unsigned sources_in(const Timer *timer, unsigned address, unsigned extended) {
    unsigned bits = timer->avr->data[address] | timer->avr->data[extended] << 8, sources = 0;
    for (unsigned i = 0; i < SOURCES; i++)
        if (timer->layout->vectors[i]) sources |= (bits >> timer->layout->bits[i] & 1) << i;
    return sources;
}

static void request_interrupts(Timer *timer) {
    unsigned pending = sources_in(timer, TIFR, ETIFR) & sources_in(timer, TIMSK, ETIMSK);
    for (unsigned i = 0; i < SOURCES; i++)
        if (timer->layout->vectors[i])
            avr_request(timer->avr, timer->layout->vectors[i], pending >> i & 1);
}

static void raise_flags(Timer *timer, unsigned flags) {
    if (!flags) return;
    for (unsigned i = 0; i < SOURCES; i++) {
        unsigned bit = timer->layout->bits[i];
        if (flags >> i & 1) timer->avr->data[bit < 8 ? TIFR : ETIFR] |= 1 << bit % 8;
    }
    request_interrupts(timer);
}

static void catch_up(Timer *timer) {
    int64_t ticks = present_tick(timer) - timer->tick;
    if (ticks <= 0) return;
    Waveform wave = waveform(timer);
    timer->tick += ticks;
    raise_flags(timer, counter_advance(&timer->counter, &wave, ticks));
}

static Time next_interrupt(const Timer *timer) {
    enum { MOST_STEPS = 32, FAR = 1 << 30 }; /* more than two laps of any mode */
    const Clock *clock = clock_of(timer);
    if (!divider(timer) || !clock_runs(clock)) return NEVER;
    unsigned wanted = sources_in(timer, TIMSK, ETIMSK) & ~sources_in(timer, TIFR, ETIFR);
    Counter counter = timer->counter;
    Waveform wave = waveform(timer);
    int64_t left = FAR;
    for (unsigned step = 0; wanted && step < MOST_STEPS; step++) {
        if (!(counter_step(&counter, &wave, &left) & wanted)) continue;
        int64_t tick = (timer->tick + FAR - left) * divider(timer) + *prescaler_zero(timer);
        return clock->origin + tick * clock->period;
    }
    return NEVER;
}

static void refresh(void *context) {
    Timer *timer = context;
    catch_up(timer);
    event_schedule(timer->avr->node, &timer->interrupt, next_interrupt(timer));
}

static void catch_up_all(Avr *avr) {
    for (unsigned i = 0; i < 4; i++) catch_up(&avr->timers[i]);
}

void timers_schedule(Avr *avr) {
    for (unsigned i = 0; i < 4; i++) refresh(&avr->timers[i]);
}

static Timer *timer_at(Avr *avr, unsigned address) {
    if (address >= ICR3L) return &avr->timers[3];
    if (address <= TCCR2) return &avr->timers[2];
    return &avr->timers[address >= OCR0 && address <= TCCR0 ? 0 : 1];
}

uint8_t timer_read(Avr *avr, unsigned address) {
    Timer *timer = timer_at(avr, address);
    if (timer->layout->wide && address & 1) return timer->high_byte;
    catch_up(timer);
    unsigned value = address == timer->layout->count ? timer->counter.count : word_at(avr, address);
    timer->high_byte = value >> 8;
    return value;
}

/* `address` is that of a whole register, or of its low byte. */
static void apply(Timer *timer, unsigned address, unsigned value) {
    const Layout *layout = timer->layout;
    catch_up(timer);
    if (address == layout->count) {
        timer->counter.count = value;
        timer->counter.skip_compare = true;
    }
    if (address == layout->control) timer->control[0] = value;
    if (layout->wide && address == layout->control - 1u) timer->control[1] = value;
    if (address == layout->capture) set_word(timer->avr, address, value);
    for (unsigned i = 0; i < 3; i++)
        if (address == layout->compare[i]) timer->written[i] = value;
    Slope slope = waveform(timer).slope;
    if (slope < FAST_PWM) memcpy(timer->counter.compare, timer->written, sizeof timer->written);
    if (slope != DUAL_SLOPE) timer->counter.down = false;
    timer->tick = present_tick(timer);
    refresh(timer);
}

/* On its own crystal, Timer 0 takes a value over at the second edge after the write. */
static const uint8_t ASYNC_REGISTERS[3] = {TCCR0, OCR0, TCNT0}; /* by their bit in ASSR */

static void finish_async_writes(void *context) {
    Avr *avr = context;
    for (unsigned i = 0; i < 3; i++) {
        if (!(avr->data[ASSR] >> i & 1) || avr->async_writes[i].at != NEVER) continue;
        avr->data[ASSR] &= ~(1 << i);
        apply(avr->timers, ASYNC_REGISTERS[i], avr->data[ASYNC_REGISTERS[i]]);
    }
}

static void start_async_write(Avr *avr, unsigned address) {
    unsigned i = address == TCCR0 ? 0 : address == OCR0 ? 1 : 2;
    if (avr->data[ASSR] >> i & 1) return;
    int64_t edge = clock_ticks(&avr->crystal, avr->node->now) + ASYNC_WRITE_EDGES;
    avr->data[ASSR] |= 1 << i;
    event_schedule(avr->node, &avr->async_writes[i],
                   avr->crystal.origin + edge * avr->crystal.period);
}

void timer_write(Avr *avr, unsigned address, uint8_t value) {
    Timer *timer = timer_at(avr, address);
    const Layout *layout = timer->layout;
    if (!layout->wide || (address | 1) == layout->control) {
        avr->data[address] = layout->wide                 ? value
                             : address == layout->control ? value & 0x7F
                                                          : value;
        if (is_asynchronous(timer))
            start_async_write(avr, address);
        else
            apply(timer, address, value);
    } else if (address & 1) {
        timer->high_byte = value;
    } else if (address != layout->capture || waveform(timer).top == TOP_IS_CAPTURE) {
        apply(timer, address, timer->high_byte << 8 | value);
        set_word(avr, address, timer->high_byte << 8 | value);
    }
}

uint8_t timer_flags_read(Avr *avr, unsigned address) {
    catch_up_all(avr);
    return avr->data[address];
}

void timer_flags_write(Avr *avr, unsigned address, uint8_t value) {
    catch_up_all(avr);
    avr->data[address] = address == TIFR || address == ETIFR ? avr->data[address] & ~value : value;
    for (unsigned i = 0; i < 4; i++) request_interrupts(&avr->timers[i]);
    timers_schedule(avr);
}

/* ASSR and SFIOR. */
void timer_clock_write(Avr *avr, unsigned address, uint8_t value) {
    catch_up_all(avr);
    bool switches = address == ASSR && (value ^ avr->data[ASSR]) & AS0;
    if (address == SFIOR) avr->data[SFIOR] = value & ~(PSR0 | PSR321);
    if (switches) avr->data[ASSR] ^= AS0;
    for (unsigned i = 0; i < 4; i++) {
        Timer *timer = &avr->timers[i];
        if (address == SFIOR ? value & (i ? PSR321 : PSR0) : switches && !i)
            *prescaler_zero(timer) = clock_ticks(clock_of(timer), avr->node->now);
        timer->tick = present_tick(timer);
    }
    timers_schedule(avr);
}

void timers_acknowledge(Avr *avr, unsigned vector) {
    for (Timer *timer = avr->timers; timer < avr->timers + 4; timer++) {
        const uint8_t *found = memchr(timer->layout->vectors, vector, SOURCES);
        if (!found) continue;
        unsigned bit = timer->layout->bits[found - timer->layout->vectors];
        catch_up(timer);
        avr->data[bit < 8 ? TIFR : ETIFR] &= ~(1 << bit % 8);
        avr_request(avr, vector, false);
        refresh(timer);
    }
}

void timers_capture_edge(Avr *avr, unsigned number, bool rising) {
    enum { ICES = 0x40 };
    Timer *timer = &avr->timers[number];
    if (rising != !!(timer->control[1] & ICES) || !clock_runs(&avr->io_clock)) return;
    if (waveform(timer).top == TOP_IS_CAPTURE) return;
    catch_up(timer);
    set_word(avr, timer->layout->capture, timer->counter.count);
    raise_flags(timer, CAPTURE);
}

void timers_reset(Avr *avr) {
    for (unsigned i = 0; i < 3; i++) event_cancel(avr->node, &avr->async_writes[i]);
    for (unsigned i = 0; i < 4; i++) {
        Timer *timer = &avr->timers[i];
        event_cancel(avr->node, &timer->interrupt);
        *timer = (Timer){.avr = avr, .layout = &LAYOUTS[i], .interrupt = timer->interrupt};
        *prescaler_zero(timer) = 0;
    }
}

void timers_create(Avr *avr) {
    for (unsigned i = 0; i < 4; i++)
        event_init(avr->node, &avr->timers[i].interrupt, refresh, &avr->timers[i]);
    for (unsigned i = 0; i < 3; i++)
        event_init(avr->node, &avr->async_writes[i], finish_async_writes, avr);
}
