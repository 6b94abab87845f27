/* The MSP430F1611 around its CPU (user's guide SLAU049, datasheet SLAS368).

   Peripheral registers live in the CPU's memory and events keep them current, so that firmware
   which polls one runs at full speed. The few that change by themselves are `computed`. */
#pragma once

#include "core/node.h"
#include "msp430/cpu.h"

typedef struct Mcu Mcu;

/* In order of rising priority. */
typedef enum {
    VECTOR_DMA,
    VECTOR_PORT2,
    VECTOR_USART1_TX,
    VECTOR_USART1_RX,
    VECTOR_PORT1,
    VECTOR_TIMER_A1,
    VECTOR_TIMER_A0,
    VECTOR_ADC,
    VECTOR_USART0_TX,
    VECTOR_USART0_RX,
    VECTOR_WATCHDOG,
    VECTOR_TIMER_B1 = 12,
    VECTOR_TIMER_B0,
    VECTOR_RESET = 15,
} MspVector;

typedef enum {
    TRIGGER_SOFTWARE,
    TRIGGER_TACCR2,
    TRIGGER_TBCCR2,
    TRIGGER_USART0_RX,
    TRIGGER_USART0_TX,
    TRIGGER_ADC = 6,
    TRIGGER_TACCR0,
    TRIGGER_TBCCR0,
    TRIGGER_USART1_RX,
    TRIGGER_USART1_TX,
    TRIGGER_PREVIOUS_CHANNEL = 14,
} MspDmaTrigger;

enum { IE1 = 0x00, IE2 = 0x01, IFG1 = 0x02, IFG2 = 0x03, ME1 = 0x04, ME2 = 0x05 };
enum { PORT1, PORT2, PORT3, PORT4, PORT5, PORT6, PORT_COUNT };
enum { DMA_CHANNELS = 3 };

/* Periods; 0 while a clock is stopped. */
typedef struct {
    Time aclk, smclk, mclk; /* `mclk` is the period that it has whenever it runs */
    Time dco, crystal;
    Time crystal_start;
    Time dco_slip;       /* the phase error of the change of frequency being made */
    uint64_t dco_random; /* not seeded, so that an image always calibrates to the same clock */
    uint16_t mode;       /* the low-power bits in effect */
    double range_hz[8], step_ratio;
} MspClocks;

/* Counts periods of a clock that may change or stop. */
typedef struct {
    Time period, end; /* `end` is NEVER while idle or paused */
    double left;      /* 0 while idle */
} MspCountdown;

typedef struct MspTimerLayout MspTimerLayout;
typedef struct {
    Mcu *mcu;
    const MspTimerLayout *layout;
    Event match, aclk_edge;
    Time period, last_tick;
    double progress;           /* of the present tick, when the timer was last stopped */
    uint32_t position, length; /* within one round of counting, which may go up and down */
    uint32_t ticks_to_match;
    uint8_t outputs;
} MspTimer;

typedef struct MspUsartLayout MspUsartLayout;
typedef struct {
    Mcu *mcu;
    const MspUsartLayout *layout;
    Event sent, received;
    MspCountdown shifting;
    Time clocked_since;
    uint8_t outgoing, incoming;
    bool buffer_full, start_edge, dma_receive, dma_transmit;
} MspUsart;

typedef struct {
    Event converted;
    MspCountdown converting;
    Time oscillator, reference_settling, reference_since;
    unsigned slot;
    bool in_sequence, sample_input, overflow;
    Device *device;
    double converting_a, reference_a, supply_v, temperature_c;
} MspAdc;

typedef struct {
    Event transfer;
    struct {
        uint16_t source, destination, size;
        bool triggered;
    } channels[DMA_CHANNELS];
} MspDma;

typedef struct {
    Event expiry, violation;
    MspCountdown counting;
} MspWatchdog;

/* What the board connects to the pins. */
typedef struct {
    void *context;
    void (*outputs_changed)(void *context, unsigned port);
    uint8_t (*spi_exchange)(void *context, uint8_t byte); /* USART0; the host is on USART1 */
    double (*analog_volts)(void *context, unsigned channel);
} MspWiring;

struct Mcu {
    Node *node;
    MspWiring wiring;
    MspClocks clocks;
    MspTimer timers[2];
    MspUsart usarts[2];
    MspAdc adc;
    MspDma dma;
    MspWatchdog watchdog;
    uint8_t board_levels[PORT_COUNT]; /* what the board holds each input at */

    Time origin, slice_deadline; /* the CPU's cycle count was `origin_cycles` at `origin` */
    uint64_t origin_cycles;
    Time asleep_since; /* NEVER while awake or without power */
    double cycles_asleep;
    Time wake_time, host_bit_time;
    Device *device;
    double active_a_per_hz, lpm0_a_per_hz, lpm2_a, lpm3_a, lpm4_a;
    MspCpu cpu;
};

#define BYTE_REGISTER(mcu, address) ((mcu)->cpu.memory.bytes[address])
#define WORD_REGISTER(mcu, address) ((mcu)->cpu.memory.words[(address) / 2])

/* For the board. */
void mcu_create(Mcu *, Node *, MspWiring);
void mcu_reset(Mcu *, bool power_on);
void mcu_power_off(Mcu *);
void mcu_execute(Mcu *);
uint64_t mcu_cycles(const Mcu *);
void mcu_uart_receive(Mcu *, uint8_t byte);
void mcu_set_inputs(Mcu *, unsigned port, uint8_t mask, uint8_t levels);
void mcu_refresh_port(Mcu *, unsigned port);
/* The pins of a port that the program drives to `level`. */
uint8_t mcu_pins_driven(const Mcu *, unsigned port, bool level);

/* The rest is for the peripherals. */
/* A board parameter that fails the node if it is out of range. */
double msp_parameter(Node *, const char *name, double low, double high);
void msp_request(Mcu *, MspVector, bool requested);
void msp_steal_cycles(Mcu *, unsigned cycles);
void msp_count_sleep(Mcu *);
uint16_t msp_read(Mcu *, uint16_t address, bool byte);
void msp_write(Mcu *, uint16_t address, uint16_t value, bool byte);

void msp_clocks_create(Mcu *);
void msp_clocks_reset(Mcu *);
void msp_clocks_write(Mcu *, unsigned address, uint8_t value);
void msp_clocks_set_mode(Mcu *, uint16_t mode);
/* The last rising edge of ACLK, which must be running. */
Time msp_aclk_edge(const Mcu *);
void msp_countdown_start(MspCountdown *, Time now, double ticks);
/* Returns whether the period is a new one. */
bool msp_countdown_retime(MspCountdown *, Time now, Time period);

void msp_ports_reset(Mcu *);
void msp_port_write(Mcu *, unsigned address, uint8_t value);
uint8_t msp_port_selected(const Mcu *, unsigned port);

void msp_timers_create(Mcu *);
void msp_timer_reset(MspTimer *);
void msp_timer_retime(MspTimer *);
void msp_timer_pins_changed(MspTimer *);
void msp_timer_acknowledge(MspTimer *);
uint16_t msp_timer_read(MspTimer *, unsigned address);
void msp_timer_write(MspTimer *, unsigned address, uint16_t value);

void msp_usarts_create(Mcu *);
void msp_usart_reset(MspUsart *);
void msp_usart_retime(MspUsart *);
/* After a change to its bits in IEx, IFGx or MEx. */
void msp_usart_update(MspUsart *);
void msp_usart_acknowledge(MspUsart *, bool transmit);
uint8_t msp_usart_read(MspUsart *, unsigned address);
void msp_usart_write(MspUsart *, unsigned address, uint8_t value);

void msp_adc_create(Mcu *);
void msp_adc_reset(Mcu *);
void msp_adc_retime(Mcu *);
/* After a change to a timer's outputs or to the DMA's triggers. */
void msp_adc_update(Mcu *);
uint16_t msp_adc_read(Mcu *, unsigned address);
void msp_adc_write(Mcu *, unsigned address, uint16_t value);

void msp_dma_create(Mcu *);
void msp_dma_reset(Mcu *);
bool msp_dma_selects(const Mcu *, MspDmaTrigger);
/* Returns whether a channel took it. */
bool msp_dma_trigger(Mcu *, MspDmaTrigger);
void msp_dma_write(Mcu *, unsigned address, uint16_t value);

void msp_watchdog_create(Mcu *);
void msp_watchdog_reset(Mcu *);
void msp_watchdog_retime(Mcu *);
void msp_watchdog_update(Mcu *);
void msp_watchdog_acknowledge(Mcu *);
bool msp_watchdog_will_reset(const Mcu *);
void msp_watchdog_write(Mcu *, uint16_t value);
