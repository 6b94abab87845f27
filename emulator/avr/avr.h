/* The ATmega128: its state, and what its parts and the board call. */
#pragma once

#include "avr/decode.h"
#include "avr/registers.h"
#include "core/node.h"

/* The arithmetic flags, in the form in which instructions produce them most cheaply. */
typedef struct {
    unsigned carry;   /* C */
    unsigned nonzero; /* Z is set when this is 0 */
    /* The signed result before truncation: bit 7 is N, bit 8 is S, and V is N ^ S. Bits 9 and 10
       differ only after a write to SREG that breaks this rule, and then invert V. */
    unsigned sign;
    unsigned half; /* bit 4 is H */
} Flags;

/* A clock that sleep can stop. */
typedef struct {
    Time period, origin;
    Time stopped_at; /* NEVER while it runs */
} Clock;

typedef struct Avr Avr;

typedef struct {
    uint16_t count, compare[3]; /* the compare values in use; PWM modes buffer them */
    bool down, skip_compare;
} Counter;

typedef struct {
    Avr *avr;
    const struct TimerLayout *layout;
    Counter counter;
    int64_t tick;        /* the prescaled tick to which the counter has been brought */
    uint8_t control[2];  /* in use: TCCRn, or TCCRnA and TCCRnB */
    uint8_t high_byte;   /* TEMP, for 16-bit access */
    uint16_t written[3]; /* the compare values last written */
    Event interrupt;
} Timer;

typedef struct {
    Avr *avr;
    const struct UartLayout *layout;
    uint8_t shifting, waiting, received[3], received_count;
    bool broken; /* the clock stopped in the middle of the byte */
    Event sent;
} Uart;

/* The modes of MCUCR, then states of our own. */
typedef enum {
    IDLE,
    ADC_NOISE_REDUCTION,
    POWER_DOWN,
    POWER_SAVE,
    STANDBY = 6,
    EXTENDED_STANDBY,
    STARTING_UP,
    HALTED,
    ACTIVE,
    MODE_COUNT
} Mode;

/* What the chip is wired to. */
typedef struct {
    void (*port_changed)(void *board, unsigned port, uint8_t levels);
    double (*analog_volts)(void *board, unsigned channel);
} Wiring;

struct Avr {
    Node *node;
    const Code *code;
    const Instruction *pc;
    Flags flags;
    unsigned sp, stack_limit;
    bool interrupts_on, transfer; /* I and T */
    bool falling_asleep, halting;
    uint64_t pending;    /* by vector: flagged and enabled */
    int64_t cycle;       /* of the next instruction, counted from time 0 */
    int64_t held_cycle;  /* no interrupt starts at this cycle, which follows SEI or RETI */
    int64_t limit_cycle; /* where the present run of instructions ends */

    Mode mode;
    Time period, awake_since, awake_time, counted_since, counted_time;
    Device *cpu_device, *adc_device, *eeprom_device;
    double mode_amperes[MODE_COUNT];
    Clock io_clock, crystal;
    Event woken;

    uint8_t spi_shift, spi_seen; /* the flags that the last read of SPSR saw */
    bool spi_shifting;
    Event spi_done;

    uint8_t data[RAM_END]; /* registers, I/O and RAM */

    const Wiring *wiring;
    void *board;
    uint8_t board_driven[PORT_COUNT], board_levels[PORT_COUNT];

    Timer timers[4];
    int64_t prescaler_zero[2]; /* the clock tick of the last reset: Timer 0, the others */
    Event async_writes[3];

    Uart uarts[2];
    Event adc_done, twi_done;
    uint8_t adc_selection;
    uint16_t adc_result;
    bool adc_warm, adc_locked;

    Event eeprom_done, watchdog;
    Time eeprom_unlocked_until, watchdog_unlocked_until, spm_unlocked_until;
    uint8_t *eeprom; /* NULL until it is used */
    uint8_t page[FLASH_PAGE];
    Code *own_code; /* once the program has rewritten its flash */

    int64_t start_up_cycles;
    Time eeprom_write_time, page_write_time, watchdog_time;
    double supply_v, adc_amperes, eeprom_amperes;
};

/* For the board. */
void avr_create(Avr *, Node *, const Wiring *, void *board);
void avr_destroy(Avr *);
void avr_reset(Avr *, uint8_t cause);
void avr_power_off(Avr *);
void avr_execute(Avr *);
int avr_peek(Avr *, uint32_t address);
uint64_t avr_cycles(const Avr *);
uint64_t avr_active_cycles(const Avr *);
/* A chip or resistor on the board sets the level of an input. */
void avr_drive(Avr *, unsigned port, uint8_t mask, bool level);
void avr_update_ports(Avr *);
void avr_uart_receive(Avr *, unsigned uart, uint8_t byte);
/* As a slave: the master's first clock edge takes a byte, and its last delivers one. */
uint8_t avr_spi_begin(Avr *);
void avr_spi_finish(Avr *, uint8_t received);

/* The rest is for the chip's parts. */
static inline bool clock_runs(const Clock *clock) { return clock->stopped_at == NEVER; }
static inline uint32_t avr_code_address(const Avr *avr) { return 2 * (avr->pc - avr->code->at); }

void avr_run_instructions(Avr *);
void avr_enter_interrupt(Avr *, unsigned vector);
uint8_t avr_status(const Avr *);
void avr_set_status(Avr *, uint8_t value);
void avr_stack_fault(Avr *, unsigned sp);

typedef uint8_t IoRead(Avr *, unsigned address);
typedef void IoWrite(Avr *, unsigned address, uint8_t value);
/* Registers without a function behave as memory. */
extern IoRead *const AVR_READERS[RAM_START];
uint8_t avr_read(Avr *, unsigned address);
void avr_write(Avr *, unsigned address, uint8_t value);

void avr_request(Avr *, unsigned vector, bool pending);
void avr_acknowledge(Avr *, unsigned vector);
void avr_wake(Avr *);

IoWrite ports_write, external_interrupts_write;
void external_interrupts_update(Avr *);

void timers_create(Avr *), timers_reset(Avr *), timers_schedule(Avr *);
void timers_acknowledge(Avr *, unsigned vector);
void timers_capture_edge(Avr *, unsigned timer, bool rising);
IoRead timer_read, timer_flags_read;
IoWrite timer_write, timer_flags_write, timer_clock_write;

void uarts_create(Avr *), uarts_reset(Avr *), uarts_stop_clock(Avr *);
void uart_acknowledge_sent(Uart *);
IoRead uart_data_read;
IoWrite uart_write;

void buses_create(Avr *), buses_reset(Avr *), spi_acknowledge(Avr *);
IoRead spi_read;
IoWrite spi_write, twi_write;

void adc_create(Avr *), adc_reset(Avr *), adc_acknowledge(Avr *), adc_sleep(Avr *);
IoRead adc_data_read;
IoWrite adc_write;

void memories_create(Avr *), memories_reset(Avr *);
uint8_t *eeprom_contents(Avr *);
/* Returns the cycles that it takes. */
int64_t flash_store(Avr *);
IoRead memory_control_read;
IoWrite eeprom_write, flash_control_write;

void watchdog_create(Avr *), watchdog_restart(Avr *);
IoWrite watchdog_write;
