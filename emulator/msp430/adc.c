/* ADC12 (SLAU049, chapter 17). While it converts round and round and no interrupt or DMA waits for
   it, it takes no events: its results are worked out when they are read. */
#include <math.h>

#include "msp430/mcu.h"

enum { CTL0 = 0x1A0, CTL1 = 0x1A2, FLAGS = 0x1A4, ENABLES = 0x1A6, VECTOR_WORD = 0x1A8 };
enum { SLOT_CONTROL = 0x80, RESULTS = 0x140, SLOTS = 16, END_OF_SEQUENCE = 0x80 };
enum { START = 0x01, ENC = 0x02, OVERFLOW_ENABLE = 0x08, ON = 0x10, REFON = 0x20 };
enum { REF2_5V = 0x40, MSC = 0x80, CTL0_LOCKED = 0xFFF0 };
enum {
    BUSY = 0x01,
    SEQUENCE = 0x02,
    REPEAT = 0x04,
    ISSH = 0x100,
    SHP = 0x200,
    CTL1_LOCKED = 0xFFF9
};
enum { CONVERSION_TICKS = 13, TEMPERATURE_CHANNEL = 10, FULL_SCALE = 4095 };

/* The reference counts as settled when it is within half a bit: ln(8192) time constants. */
#define SETTLING_TIME_CONSTANTS 9.0

static double reference_volts(const Mcu *mcu, unsigned selection, Time at) {
    const MspAdc *adc = &mcu->adc;
    uint16_t control = WORD_REGISTER(mcu, CTL0);
    if (selection == 0) return adc->supply_v;
    if (selection != 1 || !(control & REFON)) return 0;
    double settled = (double)(at - adc->reference_since) / (double)adc->reference_settling;
    return (control & REF2_5V ? 2.5 : 1.5) *
           (settled < 1 ? 1 - exp(-SETTLING_TIME_CONSTANTS * settled) : 1);
}

static uint16_t convert(const Mcu *mcu, Time at) {
    const MspAdc *adc = &mcu->adc;
    uint8_t control = BYTE_REGISTER(mcu, SLOT_CONTROL + adc->slot);
    unsigned channel = control & 15;
    double volts = channel < TEMPERATURE_CHANNEL
                       ? mcu->wiring.analog_volts(mcu->wiring.context, channel)
                   : channel == TEMPERATURE_CHANNEL ? 0.986 + 0.00355 * adc->temperature_c
                                                    : adc->supply_v / 2;
    double reference = reference_volts(mcu, control >> 4 & 3, at);
    if (volts <= 0) return 0;
    return volts >= reference ? FULL_SCALE : (uint16_t)(FULL_SCALE * volts / reference + 0.5);
}

static unsigned slot_ticks(const Mcu *mcu, unsigned slot) {
    static const uint16_t sampling[] = {4,   8,   16,  32,  64,   96,   128,  192,
                                        256, 384, 512, 768, 1024, 1024, 1024, 1024};
    if (!(WORD_REGISTER(mcu, CTL1) & SHP)) return CONVERSION_TICKS;
    return CONVERSION_TICKS + sampling[WORD_REGISTER(mcu, CTL0) >> (slot < 8 ? 8 : 12) & 15];
}

static unsigned first_slot(const Mcu *mcu) { return WORD_REGISTER(mcu, CTL1) >> 12; }

static bool ends_round(const Mcu *mcu, unsigned slot) {
    return !(WORD_REGISTER(mcu, CTL1) & SEQUENCE) ||
           BYTE_REGISTER(mcu, SLOT_CONTROL + slot) & END_OF_SEQUENCE;
}

static bool chains(const Mcu *mcu) {
    return WORD_REGISTER(mcu, CTL0) & MSC && WORD_REGISTER(mcu, CTL1) & SHP;
}

static bool repeats(const Mcu *mcu) {
    return WORD_REGISTER(mcu, CTL1) & REPEAT && WORD_REGISTER(mcu, CTL0) & ENC;
}

static bool runs_unwatched(const Mcu *mcu) {
    return repeats(mcu) && chains(mcu) && !WORD_REGISTER(mcu, ENABLES) &&
           !(WORD_REGISTER(mcu, CTL0) & OVERFLOW_ENABLE) && !msp_dma_selects(mcu, TRIGGER_ADC);
}

static void finish_conversion(Mcu *mcu) {
    MspAdc *adc = &mcu->adc;
    Time at = adc->converting.end;
    uint16_t flag = (uint16_t)(1u << adc->slot);
    bool last = ends_round(mcu, adc->slot);
    if (WORD_REGISTER(mcu, FLAGS) & flag) adc->overflow = true;
    WORD_REGISTER(mcu, RESULTS + 2 * adc->slot) = convert(mcu, at);
    WORD_REGISTER(mcu, FLAGS) |= flag;
    if (last && !(WORD_REGISTER(mcu, ENABLES) & flag)) msp_dma_trigger(mcu, TRIGGER_ADC);
    adc->slot = last ? first_slot(mcu) : (adc->slot + 1) % SLOTS;
    adc->in_sequence = !last || repeats(mcu);
    bool goes_on = adc->in_sequence && chains(mcu);
    msp_countdown_start(&adc->converting, at, goes_on ? slot_ticks(mcu, adc->slot) : 0);
}

/* Skips to the last two rounds, which leave the same results and flags as all of them would. */
static void skip_rounds(Mcu *mcu) {
    MspCountdown *converting = &mcu->adc.converting;
    Time round = 0;
    for (unsigned i = 0, slot = first_slot(mcu); i < SLOTS; i++, slot = (slot + 1) % SLOTS) {
        round += slot_ticks(mcu, slot) * converting->period;
        if (ends_round(mcu, slot)) break;
    }
    Time rounds = (mcu->node->now - converting->end) / round - 2;
    if (rounds > 0) converting->end += rounds * round;
}

static void catch_up(Mcu *mcu) {
    if (mcu->adc.converting.end > mcu->node->now) return;
    if (runs_unwatched(mcu)) skip_rounds(mcu);
    while (mcu->adc.converting.end <= mcu->node->now) finish_conversion(mcu);
}

static unsigned highest_request(const Mcu *mcu) {
    uint16_t requests = WORD_REGISTER(mcu, FLAGS) & WORD_REGISTER(mcu, ENABLES);
    if (mcu->adc.overflow && WORD_REGISTER(mcu, CTL0) & OVERFLOW_ENABLE) return 2;
    return requests ? 6 + 2 * (unsigned)__builtin_ctz(requests) : 0;
}

static bool sample_input(const Mcu *mcu) {
    const bool inputs[] = {WORD_REGISTER(mcu, CTL0) & START, mcu->timers[0].outputs & 2,
                           mcu->timers[1].outputs & 1, mcu->timers[1].outputs & 2};
    return inputs[WORD_REGISTER(mcu, CTL1) >> 10 & 3] != !!(WORD_REGISTER(mcu, CTL1) & ISSH);
}

/* In pulse mode a rising input starts the sampling timer; otherwise a falling one ends sampling. */
static void follow_sample_input(Mcu *mcu) {
    MspAdc *adc = &mcu->adc;
    uint16_t *control = &WORD_REGISTER(mcu, CTL0);
    bool pulse_mode = WORD_REGISTER(mcu, CTL1) & SHP, level = sample_input(mcu);
    bool starts = level != adc->sample_input && level == pulse_mode;
    bool enabled = *control & ON && (*control & ENC || adc->in_sequence);
    if (starts && enabled && !adc->converting.left) {
        if (!adc->in_sequence) adc->slot = first_slot(mcu);
        msp_countdown_start(&adc->converting, mcu->node->now, slot_ticks(mcu, adc->slot));
    }
    if (pulse_mode) *control &= ~START;
    adc->sample_input = sample_input(mcu);
}

static Time clock_period(const Mcu *mcu) {
    const MspClocks *clocks = &mcu->clocks;
    uint16_t control = WORD_REGISTER(mcu, CTL1);
    const Time periods[] = {mcu->adc.oscillator, clocks->aclk,
                            clocks->mode & SR_CPUOFF ? 0 : clocks->mclk, clocks->smclk};
    return periods[control >> 3 & 3] * (1 + (control >> 5 & 7));
}

/* The converter powers itself down between conversions; the reference does not. */
void msp_adc_update(Mcu *mcu) {
    MspAdc *adc = &mcu->adc;
    catch_up(mcu);
    msp_countdown_retime(&adc->converting, mcu->node->now, clock_period(mcu));
    follow_sample_input(mcu);
    bool converting = adc->converting.left;
    WORD_REGISTER(mcu, CTL1) = (WORD_REGISTER(mcu, CTL1) & ~BUSY) | converting;
    event_schedule(mcu->node, &adc->converted, runs_unwatched(mcu) ? NEVER : adc->converting.end);
    msp_request(mcu, VECTOR_ADC, highest_request(mcu));
    double reference_a = WORD_REGISTER(mcu, CTL0) & REFON ? adc->reference_a : 0;
    node_draw(mcu->node, adc->device, reference_a + (converting ? adc->converting_a : 0));
}

static void conversion_due(void *mcu) { msp_adc_update(mcu); }

void msp_adc_retime(Mcu *mcu) {
    if (clock_period(mcu) != mcu->adc.converting.period) msp_adc_update(mcu);
}

static void note_access(Mcu *mcu, unsigned address) {
    if (address >= RESULTS && address < RESULTS + 2 * SLOTS)
        WORD_REGISTER(mcu, FLAGS) &= ~(1u << (address - RESULTS) / 2);
    if (address == VECTOR_WORD && highest_request(mcu) == 2) mcu->adc.overflow = false;
}

uint16_t msp_adc_read(Mcu *mcu, unsigned address) {
    catch_up(mcu);
    uint16_t value = address == VECTOR_WORD ? highest_request(mcu) : WORD_REGISTER(mcu, address);
    note_access(mcu, address);
    msp_request(mcu, VECTOR_ADC, highest_request(mcu));
    return value;
}

static void halt(Mcu *mcu) {
    mcu->adc.in_sequence = false;
    msp_countdown_start(&mcu->adc.converting, mcu->node->now, 0);
}

/* Most settings, REFON among them, cannot be changed by a write that finds ENC set. */
void msp_adc_write(Mcu *mcu, unsigned address, uint16_t value) {
    catch_up(mcu);
    uint16_t before = WORD_REGISTER(mcu, CTL0);
    uint16_t locked = address == CTL0 ? CTL0_LOCKED : address == CTL1 ? CTL1_LOCKED : 0;
    if (!(before & ENC)) locked = 0;
    if (address >= RESULTS)
        WORD_REGISTER(mcu, address) = (WORD_REGISTER(mcu, address) & locked) | (value & ~locked);
    else if (!(before & ENC))
        BYTE_REGISTER(mcu, address) = (uint8_t)value;
    note_access(mcu, address);
    uint16_t control = WORD_REGISTER(mcu, CTL0);
    if (control & ~before & REFON) mcu->adc.reference_since = mcu->node->now;
    bool single = !(WORD_REGISTER(mcu, CTL1) & (SEQUENCE | REPEAT));
    bool waits = !mcu->adc.converting.left && mcu->adc.slot == first_slot(mcu);
    if (!(control & ON) || (!(control & ENC) && (single || waits))) halt(mcu);
    msp_adc_update(mcu);
}

void msp_adc_reset(Mcu *mcu) {
    mcu->adc.overflow = false;
    halt(mcu);
    msp_adc_update(mcu);
}

void msp_adc_create(Mcu *mcu) {
    Node *node = mcu->node;
    mcu->adc = (MspAdc){
        .oscillator = time_from_seconds(1 / msp_parameter(node, "adc.oscillator_hz", 1e5, 1e7)),
        .reference_settling = 1 + time_from_seconds(1e-3 * parameter(node, "adc.settling_ms")),
        .device = node_add_device(node, "adc"),
        .converting_a = 1e-3 * parameter(node, "adc.converting_ma"),
        .reference_a = 1e-3 * parameter(node, "adc.reference_ma"),
        .supply_v = parameter(node, "supply_v"),
        .temperature_c = parameter(node, "environment.temperature_c"),
    };
    event_init(node, &mcu->adc.converted, conversion_due, mcu);
    for (unsigned slot = 0; slot < SLOTS; slot++) mcu->cpu.computed[RESULTS / 2 + slot] = true;
    mcu->cpu.computed[FLAGS / 2] = mcu->cpu.computed[VECTOR_WORD / 2] = true;
}
