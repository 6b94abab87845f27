/* The CC2420's states, pins and SPI commands (SWRS041B, sections 13 and 20). */
#include "telosb/cc2420.h"

#include <string.h>

#include "telosb/cc2420_security.h"

typedef enum {
    SNOP,
    SXOSCON,
    STXCAL,
    SRXON,
    STXON,
    STXONCCA,
    SRFOFF,
    SXOSCOFF,
    SFLUSHRX,
    SFLUSHTX,
    SACK,
    SACKPEND,
    SRXDEC,
    STXENC,
    SAES,
} Strobe;

enum { MANFIDL = 0x1E, MANFIDH, TXFIFO_PORT = 0x3E, RXFIFO_PORT };
enum { SPI_RAM = 0x80, SPI_READ = 0x40, RAM_READ_ONLY = 0x20, RESET_N = 0x8000 };
enum { CCA_SHOWS_CRYSTAL = 24, POWER_COLUMN = 1, CURRENT_COLUMN = 2 };

static const uint16_t reset_values[CC2420_REGISTERS] = {
    [MAIN] = 0xF800, 0x0AE2, 0x0000, 0xE080, 0xA70F, 0xA0FF, 0x12E5, 0x0A56,
    0x4165,          0x03C4, 0x0000, 0x0000, 0x0040, 0x0000, 0x233D, 0x3000,
};

static double at_power_level(const Cc2420 *chip, size_t column) {
    return table_lookup(chip->transmit_table, chip->transmit_table_size, 3, column,
                        chip->registers[TXCTRL] & 31);
}

double cc2420_output_dbm(const Cc2420 *chip) { return at_power_level(chip, POWER_COLUMN); }

static double supply_current(const Cc2420 *chip) {
    switch (chip->state) {
    case CC2420_OFF: return chip->off_a;
    case CC2420_POWER_DOWN: return chip->power_down_a;
    case CC2420_RECEIVING: return chip->receive_a;
    case CC2420_SENDING: return 1e-3 * at_power_level(chip, CURRENT_COLUMN);
    default: return chip->idle_a;
    }
}

void cc2420_update_pins(Cc2420 *chip) {
    const Cc2420Fifo *fifo = &chip->receiver.fifo;
    uint16_t polarity = chip->registers[IOCFG0];
    bool cca = (chip->registers[IOCFG1] & 31) == CCA_SHOWS_CRYSTAL ? chip->state >= CC2420_IDLE
                                                                   : cc2420_channel_clear(chip);
    bool readable = !(cc2420_engine_busy(chip) && chip->engine.hides_fifo);
    bool holds_data = readable && fifo->written > fifo->read && !fifo->overflow;
    unsigned levels = (cca ^ (polarity >> 7 & 1)) * CC2420_CCA |
                      (chip->sfd ^ (polarity >> 8 & 1)) * CC2420_SFD |
                      ((readable && cc2420_fifop(chip)) ^ (polarity >> 9 & 1)) * CC2420_FIFOP |
                      (holds_data ^ (polarity >> 10 & 1)) * CC2420_FIFO;
    chip->pins_changed(chip->context, chip->state == CC2420_OFF ? 0 : levels);
}

/* Receiving and sending both begin by tuning to the frequency in FSCTRL. */
void cc2420_enter(Cc2420 *chip, Cc2420State state) {
    if (chip->state == CC2420_RECEIVING) cc2420_stop_receiving(chip);
    if (chip->state == CC2420_SENDING) cc2420_stop_sending(chip);
    event_cancel(chip->node, &chip->crystal_stable);
    chip->state = state;
    chip->sfd = false;
    chip->radio.frequency_hz = 1e6 * (2048 + (chip->registers[FSCTRL] & 0x3FF));
    if (state == CC2420_RECEIVING) cc2420_start_receiving(chip);
    node_draw(chip->node, chip->device, supply_current(chip));
    cc2420_update_pins(chip);
}

static void crystal_is_stable(void *chip) { cc2420_enter(chip, CC2420_IDLE); }

static void reset(Cc2420 *chip, Cc2420State state) {
    memcpy(chip->registers, reset_values, sizeof reset_values);
    event_cancel(chip->node, &chip->engine.done);
    chip->sender.frame_pending = false;
    cc2420_flush_tx(chip);
    cc2420_flush_rx(chip);
    cc2420_enter(chip, state);
}

void cc2420_power_on(Cc2420 *chip) {
    chip->state = CC2420_OFF;
    chip->selected = chip->in_reset = false;
    reset(chip, CC2420_OFF);
}

void cc2420_set_pins(Cc2420 *chip, bool regulator_on, bool in_reset, bool selected) {
    if (regulator_on != (chip->state != CC2420_OFF)) {
        memset(chip->ram, 0, sizeof chip->ram);
        chip->regulator_ready = chip->node->now + chip->regulator_time;
        reset(chip, regulator_on ? CC2420_POWER_DOWN : CC2420_OFF);
    }
    if (regulator_on && in_reset && !chip->in_reset) reset(chip, CC2420_POWER_DOWN);
    chip->in_reset = in_reset;
    chip->selected = selected;
    if (!selected) chip->spi_count = 0;
}

static uint8_t status(const Cc2420 *chip) {
    bool locked =
        chip->state == CC2420_SENDING
            ? chip->node->now >= chip->sender.start
            : chip->state == CC2420_RECEIVING && chip->node->now >= chip->receiver.listening_from;
    return (uint8_t)((chip->state >= CC2420_IDLE) << 6 | chip->sender.underflow << 5 |
                     cc2420_engine_busy(chip) << 4 | (chip->state == CC2420_SENDING) << 3 |
                     locked << 2 | cc2420_rssi_valid(chip) << 1);
}

static void acknowledge(Cc2420 *chip, bool frame_pending) {
    chip->sender.frame_pending = frame_pending;
    if (chip->state != CC2420_RECEIVING) return;
    if (chip->sfd)
        chip->receiver.ack_wanted = true;
    else
        cc2420_send_ack(chip);
}

static void security_strobe(Cc2420 *chip, Strobe strobe) {
    if (cc2420_engine_busy(chip)) return;
    if (strobe == SAES) {
        cc2420_start_alone(chip);
    } else if (cc2420_security_mode(chip->registers[SECCTRL0]) != SECURITY_OFF) {
        *(strobe == STXENC ? &chip->engine.send_wanted : &chip->engine.receive_wanted) = true;
        cc2420_run_engine(chip);
    }
}

/* All but SXOSCON and SXOSCOFF need the crystal. */
static void obey(Cc2420 *chip, Strobe strobe) {
    if (strobe == SXOSCON && chip->state == CC2420_POWER_DOWN) {
        cc2420_enter(chip, CC2420_STARTING);
        event_schedule(chip->node, &chip->crystal_stable,
                       later(chip->node->now, chip->regulator_ready) + chip->crystal_time);
    }
    if (strobe == SXOSCOFF) cc2420_enter(chip, CC2420_POWER_DOWN);
    if (chip->state < CC2420_IDLE) return;
    switch (strobe) {
    case SRXON: cc2420_enter(chip, CC2420_RECEIVING); break;
    case STXON: cc2420_send_frame(chip); break;
    case STXONCCA:
        if (cc2420_rssi_valid(chip) && cc2420_channel_clear(chip)) cc2420_send_frame(chip);
        break;
    case SRFOFF: cc2420_enter(chip, CC2420_IDLE); break;
    case SFLUSHRX: cc2420_flush_rx(chip); break;
    case SFLUSHTX: cc2420_flush_tx(chip); break;
    case SACK:
    case SACKPEND: acknowledge(chip, strobe == SACKPEND); break;
    case SRXDEC:
    case STXENC:
    case SAES: security_strobe(chip, strobe); break;
    default: break;
    }
}

static uint16_t read_register(const Cc2420 *chip, unsigned address) {
    if (address != RSSI) return chip->registers[address];
    return (chip->registers[RSSI] & 0xFF00) |
           (cc2420_rssi_valid(chip) ? (uint8_t)chip->receiver.rssi : 0x80);
}

static void write_register(Cc2420 *chip, unsigned address, uint16_t value) {
    if (address == MANFIDL || address == MANFIDH) return;
    chip->registers[address] = value;
    if (address == MAIN && !(value & RESET_N)) reset(chip, CC2420_POWER_DOWN);
    cc2420_update_pins(chip);
}

static uint8_t access_ram(Cc2420 *chip, uint8_t byte, unsigned position) {
    if (position == 1) {
        chip->spi_second = byte;
        chip->ram_address = (chip->spi_command & 0x7Fu) | (byte & 0xC0u) << 1;
        return 0;
    }
    if (chip->state < CC2420_IDLE || chip->ram_address >= CC2420_RAM_SIZE) return 0;
    uint8_t *cell = &chip->ram[chip->ram_address++], old = *cell;
    if (!(chip->spi_second & RAM_READ_ONLY)) *cell = byte;
    return old;
}

static uint8_t access_fifo(Cc2420 *chip, uint8_t byte) {
    uint8_t reply = status(chip);
    if (chip->state < CC2420_IDLE) return reply;
    if (chip->spi_command == TXFIFO_PORT) {
        cc2420_queue(chip, byte);
        return reply;
    }
    if (chip->spi_command == RXFIFO_PORT) cc2420_store(chip, byte);
    if (chip->spi_command == (RXFIFO_PORT | SPI_READ)) reply = cc2420_take(chip);
    cc2420_run_engine(chip);
    cc2420_update_pins(chip);
    return reply;
}

static uint8_t access_register(Cc2420 *chip, uint8_t byte, unsigned position) {
    unsigned address = chip->spi_command & 0x3F;
    uint16_t value = read_register(chip, address);
    if (position == 1) {
        chip->spi_second = byte;
        return (uint8_t)(value >> 8);
    }
    chip->spi_count = 0;
    if (!(chip->spi_command & SPI_READ))
        write_register(chip, address, (uint16_t)(chip->spi_second << 8 | byte));
    return (uint8_t)value;
}

uint8_t cc2420_exchange(Cc2420 *chip, uint8_t byte) {
    if (!chip->selected || chip->in_reset || chip->state == CC2420_OFF) return 0;
    unsigned position = chip->spi_count++;
    if (position == 0) {
        uint8_t reply = status(chip);
        chip->spi_command = byte;
        if (!(byte & SPI_RAM) && (byte & 0x3F) < MAIN) {
            chip->spi_count = 0;
            obey(chip, byte & 0x3F);
            cc2420_update_pins(chip);
        }
        return reply;
    }
    if (chip->spi_command & SPI_RAM) return access_ram(chip, byte, position);
    if ((chip->spi_command & 0x3F) >= TXFIFO_PORT) return access_fifo(chip, byte);
    return access_register(chip, byte, position);
}

void cc2420_create(Cc2420 *chip, Node *node, void (*pins_changed)(void *, unsigned),
                   void *context) {
    *chip = (Cc2420){
        .node = node,
        .radio = {.bandwidth_hz = 2e6,
                  .noise_mw = to_milliwatts(parameter(node, "radio.noise_dbm"))},
        .pins_changed = pins_changed,
        .context = context,
        .device = node_add_device(node, "radio"),
        .off_a = 1e-3 * parameter(node, "radio.off_ma"),
        .power_down_a = 1e-3 * parameter(node, "radio.power_down_ma"),
        .idle_a = 1e-3 * parameter(node, "radio.idle_ma"),
        .receive_a = 1e-3 * parameter(node, "radio.receive_ma"),
        .regulator_time = time_from_seconds(1e-6 * parameter(node, "radio.regulator_us")),
        .crystal_time = time_from_seconds(1e-6 * parameter(node, "radio.crystal_us")),
    };
    chip->transmit_table = parameter_table(node, "radio.transmit", &chip->transmit_table_size);
    event_init(node, &chip->crystal_stable, crystal_is_stable, chip);
    cc2420_sender_create(chip);
    cc2420_receiver_create(chip);
    cc2420_engine_create(chip);
    radio_init(&chip->radio, node, LOOKAHEAD);
}
