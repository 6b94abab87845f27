/* The Mica2 with an MTS300 sensor board: what is wired to which pin. */
#include "mica2/at45db.h"
#include "mica2/cc1000.h"

/* Masks of ports A, D and E. */
enum { LEDS = 0x07, FLASH_SELECT = 0x08, BATTERY_MONITOR = 0x20, CHP_OUT = 0x40 };
enum { I2C_LINES = 0x03, FROM_FLASH = 0x04, TO_FLASH = 0x08, FLASH_CLOCK = 0x20 };
enum { PALE = 0x10, PCLK = 0x40, PDATA = 0x80 };
enum { UART_RX = 0x01, LIGHT_POWER = 0x20, TEMPERATURE_POWER = 0x40 };

enum { RSSI_CHANNEL = 0, SENSOR_CHANNEL = 1, BATTERY_CHANNEL = 7 };

typedef struct {
    Cc1000 radio;
    Avr avr;
    At45db flash;
    Device *leds, *sensors;
    double led_amperes, sensor_amperes;
    double light_share, temperature_share, battery_reference_v;
} Mica2;

static Avr *avr_of(Node *node) { return &((Mica2 *)node->state)->avr; }

static uint8_t powered_sensors(const Avr *avr) {
    return avr->data[DDRE] & avr->data[PORTE] & (LIGHT_POWER | TEMPERATURE_POWER);
}

static void update_flash(void *context) {
    Mica2 *board = context;
    Avr *avr = &board->avr;
    uint8_t levels = avr->data[PIND];
    bool selected = avr->data[DDRA] & ~avr->data[PINA] & FLASH_SELECT;
    at45db_pins(&board->flash, selected, levels & FLASH_CLOCK, levels & TO_FLASH);
    avr_drive(avr, PORT_D, FROM_FLASH, board->flash.data_out);
}

static void port_changed(void *context, unsigned port, uint8_t levels) {
    Mica2 *board = context;
    Avr *avr = &board->avr;
    if (port == PORT_A) {
        int lit = __builtin_popcount(avr->data[DDRA] & ~levels & LEDS);
        node_draw(avr->node, board->leds, lit * board->led_amperes);
        update_flash(board);
    } else if (port == PORT_D) {
        cc1000_configure(&board->radio, levels & PALE, levels & PCLK, levels & PDATA);
        avr_drive(avr, PORT_D, PDATA, board->radio.data_out);
        avr_drive(avr, PORT_A, CHP_OUT, cc1000_locked(&board->radio));
        if (board->flash.selected) update_flash(board);
    } else if (port == PORT_E) {
        node_draw(avr->node, board->sensors, powered_sensors(avr) ? board->sensor_amperes : 0);
    }
}

static double analog_volts(void *context, unsigned channel) {
    Mica2 *board = context;
    const Avr *avr = &board->avr;
    if (channel == RSSI_CHANNEL) return cc1000_rssi_volts(&board->radio);
    if (channel == BATTERY_CHANNEL && avr->data[PINA] & BATTERY_MONITOR)
        return board->battery_reference_v;
    if (channel != SENSOR_CHANNEL || !powered_sensors(avr)) return 0;
    bool light = powered_sensors(avr) & LIGHT_POWER;
    return avr->supply_v * (light ? board->light_share : board->temperature_share);
}

static void create(Node *node) {
    static const Wiring wiring = {port_changed, analog_volts};
    Mica2 *board = node->state = allocate_zeroed(sizeof *board);
    Avr *avr = &board->avr;
    avr_create(avr, node, &wiring, board);
    cc1000_create(&board->radio, avr);
    at45db_create(&board->flash, node, update_flash);
    board->leds = node_add_device(node, "leds");
    board->sensors = node_add_device(node, "sensors");
    board->led_amperes = 1e-3 * parameter(node, "leds.each_ma");
    board->sensor_amperes = 1e-3 * parameter(node, "sensors.powered_ma");
    board->light_share = parameter(node, "sensors.light_share");
    board->temperature_share = parameter(node, "sensors.temperature_share");
    board->battery_reference_v = parameter(node, "sensors.battery_reference_v");
    avr->board_driven[PORT_D] = avr->board_levels[PORT_D] = I2C_LINES;
    avr->board_driven[PORT_E] = avr->board_levels[PORT_E] = UART_RX;
}

static void reset(Node *node, bool power_on) {
    Mica2 *board = node->state;
    if (power_on) {
        cc1000_power_on(&board->radio);
        at45db_power_on(&board->flash);
    }
    avr_reset(&board->avr, power_on ? PORF : EXTRF);
}

static void destroy(Node *node) {
    Mica2 *board = node->state;
    avr_destroy(&board->avr);
    at45db_destroy(&board->flash);
}

static void power_off(Node *node) { avr_power_off(avr_of(node)); }
static void execute(Node *node) { avr_execute(avr_of(node)); }
static void pins_driven(Node *node) { avr_update_ports(avr_of(node)); }
static void uart_receive(Node *node, uint8_t byte) { avr_uart_receive(avr_of(node), 0, byte); }
static int peek(Node *node, uint32_t address) { return avr_peek(avr_of(node), address); }
static uint64_t cycles(Node *node) { return avr_cycles(avr_of(node)); }
static uint64_t active_cycles(Node *node) { return avr_active_cycles(avr_of(node)); }

const Board mica2_board = {
    .name = "mica2",
    .create = create,
    .destroy = destroy,
    .reset = reset,
    .power_off = power_off,
    .execute = execute,
    .pins_driven = pins_driven,
    .uart_receive = uart_receive,
    .peek = peek,
    .cycles = cycles,
    .active_cycles = active_cycles,
};
