/* The TelosB: an MSP430F1611 and what is wired to it. */
#include "msp430/mcu.h"
#include "telosb/cc2420.h"
#include "telosb/ds2411.h"
#include "telosb/m25p80.h"
#include "telosb/sht11.h"

enum { P1_FIFOP = 0x01, P1_FIFO = 0x08, P1_CCA = 0x10 };
enum { P1_SHT11_DATA = 0x20, P1_SHT11_CLOCK = 0x40, P1_SHT11_POWER = 0x80 };
enum { P2_ONE_WIRE = 0x10, P2_BUTTON = 0x80 };
enum { P3_SPI_OUT = 0x02, P3_SPI_CLOCK = 0x08, P3_HOST_RX = 0x80 };
enum { P4_SFD = 0x02, P4_RADIO_SELECT = 0x04, P4_FLASH_SELECT = 0x10 };
enum { P4_RADIO_POWER = 0x20, P4_RADIO_RESET = 0x40, P4_FLASH_HOLD = 0x80 };
enum { P5_FIRST_LED = 0x10, LED_COUNT = 3, VISIBLE_LIGHT = 4, TOTAL_LIGHT = 5 };

typedef struct {
    Cc2420 radio;
    Sht11 sht11;
    Ds2411 serial_number;
    M25p80 flash;
    Device *leds, *floor;
    double led_a[LED_COUNT], floor_a, visible_light_v, total_light_v;
    bool spi_clock; /* while the program works the SPI pins itself */
    uint8_t spi_bits, spi_bit_count;
    Mcu mcu;
} Telosb;

static Mcu *mcu_of(const Node *node) { return &((Telosb *)node->state)->mcu; }

static void radio_pins_changed(void *context, unsigned levels) {
    Mcu *mcu = &((Telosb *)context)->mcu;
    mcu_set_inputs(mcu, PORT4, P4_SFD, levels & CC2420_SFD ? P4_SFD : 0);
    mcu_set_inputs(mcu, PORT1, P1_FIFOP | P1_FIFO | P1_CCA,
                   (levels & CC2420_FIFOP ? P1_FIFOP : 0) | (levels & CC2420_FIFO ? P1_FIFO : 0) |
                       (levels & CC2420_CCA ? P1_CCA : 0));
}

/* Both lines are pulled up. */
static void shared_lines_changed(void *context) {
    Telosb *board = context;
    mcu_set_inputs(&board->mcu, PORT1, P1_SHT11_DATA, board->sht11.pulls_low ? 0 : 0xFF);
    mcu_set_inputs(&board->mcu, PORT2, P2_ONE_WIRE, board->serial_number.pulls_low ? 0 : 0xFF);
}

static uint8_t exchange_with_flash(Telosb *board, uint8_t byte) {
    bool held = mcu_pins_driven(&board->mcu, PORT4, false) & P4_FLASH_HOLD;
    return held ? 0 : m25p80_exchange(&board->flash, byte);
}

static uint8_t spi_exchange(void *context, uint8_t byte) {
    Telosb *board = context;
    return cc2420_exchange(&board->radio, byte) | exchange_with_flash(board, byte);
}

/* TinyOS sends the flash to sleep this way, before it has a driver for the USART. */
static void follow_spi_pins(Telosb *board, uint8_t high) {
    bool clock = high & P3_SPI_CLOCK, rises = clock && !board->spi_clock;
    board->spi_clock = clock;
    if (!rises || !board->flash.selected) return;
    board->spi_bits = (uint8_t)(board->spi_bits << 1 | !!(high & P3_SPI_OUT));
    if (++board->spi_bit_count % 8 == 0) exchange_with_flash(board, board->spi_bits);
}

static void light_leds(Telosb *board, uint8_t low) {
    double amperes = 0;
    for (unsigned led = 0; led < LED_COUNT; led++)
        if (low & P5_FIRST_LED << led) amperes += board->led_a[led];
    node_draw(board->mcu.node, board->leds, amperes);
}

/* A pin that nothing drives leaves its chip unpowered or unselected. */
static void outputs_changed(void *context, unsigned port) {
    Telosb *board = context;
    uint8_t high = mcu_pins_driven(&board->mcu, port, true);
    uint8_t low = mcu_pins_driven(&board->mcu, port, false);
    switch (port) {
    case PORT1:
        sht11_set_pins(&board->sht11, high & P1_SHT11_POWER, high & P1_SHT11_CLOCK,
                       !(low & P1_SHT11_DATA));
        shared_lines_changed(board);
        break;
    case PORT2:
        ds2411_set_line(&board->serial_number, !(low & P2_ONE_WIRE));
        shared_lines_changed(board);
        break;
    case PORT3: follow_spi_pins(board, high); break;
    case PORT4:
        cc2420_set_pins(&board->radio, high & P4_RADIO_POWER, low & P4_RADIO_RESET,
                        low & P4_RADIO_SELECT);
        m25p80_select(&board->flash, low & P4_FLASH_SELECT);
        if (!board->flash.selected) board->spi_bit_count = 0;
        break;
    case PORT5: light_leds(board, low); break;
    default: break;
    }
}

static double analog_volts(void *context, unsigned channel) {
    const Telosb *board = context;
    return channel == VISIBLE_LIGHT ? board->visible_light_v
           : channel == TOTAL_LIGHT ? board->total_light_v
                                    : 0;
}

/* Contiki looks for its node id at the start of the flash, which it stores inverted. */
static void store_contiki_id(M25p80 *flash, uint16_t id) {
    const uint8_t record[] = {0xAD, 0xDE, (uint8_t)(id >> 8), (uint8_t)id};
    for (uint32_t i = 0; i < sizeof record; i++) m25p80_program(flash, i, (uint8_t)~record[i]);
}

static void create(Node *node) {
    Telosb *board = node->state = allocate_zeroed(sizeof *board);
    uint16_t number = (uint16_t)(node->index + 1);
    mcu_create(&board->mcu, node, (MspWiring){board, outputs_changed, spi_exchange, analog_volts});
    cc2420_create(&board->radio, node, radio_pins_changed, board);
    sht11_create(&board->sht11, node, shared_lines_changed, board);
    ds2411_create(&board->serial_number, node, number, shared_lines_changed, board);
    m25p80_create(&board->flash, node);
    store_contiki_id(&board->flash, number);
    board->leds = node_add_device(node, "leds");
    board->floor = node_add_device(node, "board");
    board->led_a[0] = 1e-3 * parameter(node, "board.red_led_ma");
    board->led_a[1] = 1e-3 * parameter(node, "board.green_led_ma");
    board->led_a[2] = 1e-3 * parameter(node, "board.blue_led_ma");
    board->floor_a = 1e-3 * parameter(node, "board.floor_ma");
    board->visible_light_v = parameter(node, "environment.visible_light_v");
    board->total_light_v = parameter(node, "environment.total_light_v");
}

static void destroy(Node *node) { m25p80_destroy(&((Telosb *)node->state)->flash); }

static void reset(Node *node, bool power_on) {
    Telosb *board = node->state;
    if (power_on) {
        board->mcu.board_levels[PORT2] = P2_BUTTON | P2_ONE_WIRE;
        board->mcu.board_levels[PORT3] = P3_HOST_RX;
        cc2420_power_on(&board->radio);
        ds2411_power_on(&board->serial_number);
        m25p80_power_on(&board->flash);
        node_draw(node, board->floor, board->floor_a);
    }
    mcu_reset(&board->mcu, power_on);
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
