/* The TelosB: an MSP430F1611 and what is wired to it. */
#include "msp430/mcu.h"

typedef struct {
    Mcu mcu;
} Telosb;

static Mcu *mcu_of(const Node *node) { return &((Telosb *)node->state)->mcu; }
static void outputs_changed(void *context, unsigned port) { (void)context, (void)port; }
static uint8_t spi_exchange(void *context, uint8_t byte) { return (void)context, (void)byte, 0; }
static double analog_volts(void *context, unsigned channel) {
    return (void)context, (void)channel, 0;
}

static void create(Node *node) {
    node->state = allocate_zeroed(sizeof(Telosb));
    mcu_create(mcu_of(node), node,
               (MspWiring){node->state, outputs_changed, spi_exchange, analog_volts});
}

static void reset(Node *node, bool power_on) {
    mcu_reset(mcu_of(node), power_on);
    mcu_set_inputs(mcu_of(node), PORT2, 0x90, 0x90);
}

static void power_off(Node *node) { mcu_power_off(mcu_of(node)); }
static void execute(Node *node) { mcu_execute(mcu_of(node)); }
static void uart_receive(Node *node, uint8_t byte) { mcu_uart_receive(mcu_of(node), byte); }
static uint64_t cycles(Node *node) { return mcu_cycles(mcu_of(node)); }
static uint64_t active_cycles(Node *node) { return msp_cycles(&mcu_of(node)->cpu); }

static void pins_driven(Node *node) {
    for (unsigned port = 0; port < PORT_COUNT; port++) mcu_refresh_port(mcu_of(node), port);
}

static int peek(Node *node, uint32_t address) {
    return address < MSP_MEMORY_SIZE ? BYTE_REGISTER(mcu_of(node), address) : -1;
}

const Board telosb_board = {
    .name = "telosb",
    .create = create,
    .reset = reset,
    .power_off = power_off,
    .execute = execute,
    .pins_driven = pins_driven,
    .uart_receive = uart_receive,
    .peek = peek,
    .cycles = cycles,
    .active_cycles = active_cycles,
};
