/* Reset, interrupts and sleep (datasheet 2467, "Power Management and Sleep Modes"). */
#include "avr/avr.h"

#include <stdlib.h>
#include <string.h>

enum { WAKE_CYCLES = 4, STANDBY_START_UP_CYCLES = 6, CRYSTAL_HZ = 32768 };

static int64_t cycle_at_or_after(const Avr *avr, Time time) {
    return (time + avr->period - 1) / avr->period;
}

static Time elapsed(const Avr *avr, Time before, Time since) {
    return before + later(avr->node->now - since, 0);
}

uint64_t avr_cycles(const Avr *avr) {
    return elapsed(avr, avr->counted_time, avr->counted_since) / avr->period;
}

uint64_t avr_active_cycles(const Avr *avr) {
    return elapsed(avr, avr->awake_time, avr->awake_since) / avr->period;
}

static void stop_counting(Avr *avr) {
    avr->counted_time = elapsed(avr, avr->counted_time, avr->counted_since);
    avr->counted_since = NEVER;
}

static void set_mode(Avr *avr, Mode mode) {
    avr->awake_time = elapsed(avr, avr->awake_time, avr->awake_since);
    avr->awake_since = NEVER;
    avr->mode = mode;
    node_draw(avr->node, avr->cpu_device, avr->mode_amperes[mode]);
}

static void run_clock(Clock *clock, bool runs, Time now) {
    if (runs == clock_runs(clock)) return;
    if (runs) clock->origin += now - clock->stopped_at;
    clock->stopped_at = runs ? NEVER : now;
}

static void run_clocks(Avr *avr, bool io, bool crystal) {
    if (io == clock_runs(&avr->io_clock) && crystal == clock_runs(&avr->crystal)) return;
    run_clock(&avr->io_clock, io, avr->node->now);
    run_clock(&avr->crystal, crystal, avr->node->now);
    if (!io) uarts_stop_clock(avr);
    timers_schedule(avr);
}

static void start_executing(Avr *avr, int delay_cycles) {
    int64_t cycle = cycle_at_or_after(avr, avr->node->now);
    set_mode(avr, ACTIVE);
    avr->awake_since = cycle * avr->period;
    avr->cycle = cycle + delay_cycles;
    avr->node->cpu_at = avr->cycle * avr->period;
}

static void oscillator_is_stable(void *context) {
    Avr *avr = context;
    start_executing(avr, WAKE_CYCLES);
    run_clocks(avr, true, true);
}

static uint64_t wake_sources(const Avr *avr) {
    uint64_t pins = UINT64_C(0xFF) << VECTOR_INT0;
    uint64_t timer = avr->data[ASSR] & AS0 ? UINT64_C(3) << VECTOR_TIMER0_COMP : 0;
    uint64_t ready = UINT64_C(3) << VECTOR_ADC | UINT64_C(1) << VECTOR_SPM_READY;
    switch (avr->mode) {
    case IDLE: return UINT64_MAX;
    case ADC_NOISE_REDUCTION: return pins | timer | ready;
    case POWER_SAVE:
    case EXTENDED_STANDBY: return pins | timer;
    case POWER_DOWN:
    case STANDBY: return pins;
    default: return 0;
    }
}

void avr_wake(Avr *avr) {
    if (!(avr->pending & wake_sources(avr)) || !avr->interrupts_on) return;
    if (avr->mode == IDLE) {
        start_executing(avr, WAKE_CYCLES);
        return;
    }
    int64_t cycles = avr->mode >= STANDBY      ? STANDBY_START_UP_CYCLES
                     : avr->mode >= POWER_DOWN ? avr->start_up_cycles
                                               : 0;
    set_mode(avr, STARTING_UP);
    cycles += cycle_at_or_after(avr, avr->node->now);
    event_schedule(avr->node, &avr->woken, cycles * avr->period);
}

static Mode chosen_sleep_mode(const Avr *avr) {
    unsigned mode = (avr->data[MCUCR] >> 3 & 3) | (avr->data[MCUCR] & 4);
    return mode == 4 || mode == 5 ? IDLE : (Mode)mode; /* these two are reserved */
}

static void fall_asleep(Avr *avr) {
    Node *node = avr->node;
    Mode mode = avr->halting ? HALTED : chosen_sleep_mode(avr);
    node->now = node->cpu_at;
    node->cpu_at = NEVER;
    avr->falling_asleep = avr->halting = false;
    set_mode(avr, mode);
    if (mode == HALTED) event_cancel(node, &avr->watchdog);
    if (mode == HALTED || (!avr->interrupts_on && avr->watchdog.at == NEVER)) {
        stop_counting(avr);
        node_end(node);
    }
    if (mode == ADC_NOISE_REDUCTION) adc_sleep(avr);
    if (mode != IDLE && mode != HALTED)
        run_clocks(avr, false, mode != POWER_DOWN && mode != STANDBY);
    if (avr->pending) avr_wake(avr);
}

static void take_interrupt(Avr *avr) {
    unsigned vector = __builtin_ctzll(avr->pending);
    avr->node->now = avr->node->cpu_at;
    avr_acknowledge(avr, vector);
    avr_enter_interrupt(avr, vector);
}

void avr_execute(Avr *avr) {
    Node *node = avr->node;
    Time deadline = -1;
    int64_t deadline_cycle = 0;
    do {
        if (avr->falling_asleep) {
            fall_asleep(avr);
            return;
        }
        if (deadline != node->deadline)
            deadline_cycle = cycle_at_or_after(avr, deadline = node->deadline);
        bool interrupted = avr->interrupts_on && avr->pending;
        avr->limit_cycle = interrupted ? avr->cycle + 1 : deadline_cycle;
        if (interrupted && avr->cycle != avr->held_cycle)
            take_interrupt(avr);
        else
            avr_run_instructions(avr);
        node->cpu_at = avr->cycle * avr->period;
    } while (node->cpu_at < node->deadline);
}

void avr_stack_fault(Avr *avr, unsigned sp) {
    if (sp >= RAM_END)
        node_fail(avr->node, avr_code_address(avr), "the stack pointer has left RAM");
    else
        node_fail(avr->node, avr_code_address(avr),
                  "stack overflow (%u bytes lie above the static data)",
                  RAM_END - avr->stack_limit);
}

void avr_reset(Avr *avr, uint8_t cause) {
    Node *node = avr->node;
    uint8_t causes = cause == PORF ? PORF : avr->data[MCUCSR] | cause;
    if (cause == PORF) memset(avr->data, 0, sizeof avr->data);
    memset(avr->data + IO_START, 0, RAM_START - IO_START);
    avr->data[MCUCSR] = causes;
    avr->pc = avr->code->at;
    avr->sp = 0;
    avr->pending = 0;
    avr->held_cycle = -1;
    avr->falling_asleep = avr->halting = node->ended = false;
    avr_set_status(avr, 0);
    event_cancel(node, &avr->woken);
    event_cancel(node, &avr->watchdog);
    stop_counting(avr);
    start_executing(avr, 0);
    avr->counted_since = avr->awake_since;
    avr->io_clock = (Clock){avr->period, avr->awake_since, NEVER};
    avr->crystal = (Clock){SECOND / CRYSTAL_HZ, avr->awake_since, NEVER};
    timers_reset(avr);
    uarts_reset(avr);
    buses_reset(avr);
    adc_reset(avr);
    memories_reset(avr);
    avr_update_ports(avr);
}

void avr_power_off(Avr *avr) {
    stop_counting(avr);
    set_mode(avr, HALTED);
}

static void read_currents(Avr *avr) {
    static const char *const NAMES[MODE_COUNT] = {
        [ACTIVE] = "processor.active_ma",
        [IDLE] = "processor.idle_ma",
        [ADC_NOISE_REDUCTION] = "processor.adc_noise_reduction_ma",
        [POWER_DOWN] = "processor.power_down_ma",
        [POWER_SAVE] = "processor.power_save_ma",
        [STANDBY] = "processor.standby_ma",
        [EXTENDED_STANDBY] = "processor.extended_standby_ma",
        [STARTING_UP] = "processor.extended_standby_ma",
    };
    double floor_ma = parameter(avr->node, "sleep_floor_ma");
    for (unsigned mode = 0; mode < MODE_COUNT; mode++)
        if (NAMES[mode])
            avr->mode_amperes[mode] = 1e-3 * (floor_ma + parameter(avr->node, NAMES[mode]));
}

void avr_create(Avr *avr, Node *node, const Wiring *wiring, void *board) {
    Program *program = node->program;
    if (!program->shared) program->shared = avr_decode(&program->flash);
    avr->node = node;
    avr->code = program->shared;
    avr->wiring = wiring;
    avr->board = board;
    avr->period = time_from_seconds(1 / parameter(node, "clock_hz"));
    avr->supply_v = parameter(node, "supply_v");
    avr->start_up_cycles = (int64_t)parameter(node, "processor.start_up_cycles");
    avr->stack_limit = parameter(node, "processor.check_stack") ? program->stack_limit : RAM_START;
    avr->awake_since = avr->counted_since = NEVER;
    avr->cpu_device = node_add_device(node, "cpu");
    read_currents(avr);
    event_init(node, &avr->woken, oscillator_is_stable, avr);
    timers_create(avr);
    uarts_create(avr);
    buses_create(avr);
    adc_create(avr);
    memories_create(avr);
    watchdog_create(avr);
}

void avr_destroy(Avr *avr) {
    free(avr->eeprom);
    free(avr->own_code);
}

int avr_peek(Avr *avr, uint32_t address) {
    enum { DATA_SPACE = 0x800000, EEPROM_SPACE = 0x810000 };
    const Buffer *flash = &avr->node->flash;
    if (address < FLASH_SIZE) return address < flash->size ? flash->data[address] : 0xFF;
    if (address - EEPROM_SPACE < EEPROM_SIZE) return eeprom_contents(avr)[address - EEPROM_SPACE];
    address -= DATA_SPACE;
    if (address >= SPL && address <= SREG) return avr_read(avr, address);
    return address < RAM_END ? avr->data[address] : -1;
}
