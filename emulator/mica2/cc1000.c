/* The CC1000's registers, states and supply current. */
#include "mica2/cc1000.h"

#include <string.h>

/* clang-format off */
enum {
    MAIN, FREQ_A, FREQ_B = 4, FSEP1 = 7, FSEP0, CURRENT, FRONT_END, PA_POW, PLL, LOCK, CAL,
    MODEM2, MODEM1, MODEM0,
};
enum { RXTX = 0x80, F_REG = 0x40, RX_PD = 0x20, TX_PD = 0x10,
       FS_PD = 0x08, CORE_PD = 0x04, BIAS_PD = 0x02, RESET_N = 0x01 };
enum { CAL_START = 0x80, CAL_COMPLETE = 0x08, LOCKED = 0x03, MANCHESTER = 1 };
static const uint8_t RESET_VALUES[] = {
    [FREQ_A] = 0x75, 0xA0, 0xCB, 0x75, 0xA5, 0xCB, 0x00, 0x59, 0xCA, 0x00, 0x0F, 0x10, 0x00, 0x05,
    0x96, 0x67, 0x24, 0x00, 0x01,
};
/* clang-format on */

#define INTERMEDIATE_HZ 150e3

static RadioState state_for(uint8_t main) {
    if (main & CORE_PD) return RADIO_OFF;
    if (main & BIAS_PD) return RADIO_CRYSTAL;
    if (main & FS_PD) return RADIO_BIAS;
    if (main & (main & RXTX ? TX_PD : RX_PD)) return RADIO_SYNTHESISER;
    return main & RXTX ? RADIO_TRANSMIT : RADIO_RECEIVE;
}

static double reference_hz(const Cc1000 *chip) {
    return chip->crystal_hz / fmax(chip->registers[PLL] >> 3 & 15, 2);
}

static double synthesiser_hz(const Cc1000 *chip, bool word_b) {
    const uint8_t *word = &chip->registers[word_b ? FREQ_B : FREQ_A];
    return reference_hz(chip) * ((word[0] << 16 | word[1] << 8 | word[2]) + 8192) / 16384;
}

/* The receiver hears both sides of its oscillator. The board's channel is taken to be on the
   side of the other frequency word; with the oscillator above it, the data is inverted. */
static void tune(Cc1000 *chip) {
    const uint8_t *registers = chip->registers;
    bool word_b = registers[MAIN] & F_REG;
    double hz = synthesiser_hz(chip, word_b);
    double separation_hz =
        reference_hz(chip) * ((registers[FSEP1] & 7) << 8 | registers[FSEP0]) / 16384;
    chip->inverts = hz >= synthesiser_hz(chip, !word_b);
    if (registers[MAIN] & RXTX)
        chip->radio.frequency_hz = hz + separation_hz / 2;
    else
        chip->radio.frequency_hz = hz + (chip->inverts ? -INTERMEDIATE_HZ : INTERMEDIATE_HZ);
}

static Time bit_time(const Cc1000 *chip) {
    unsigned modem = chip->registers[MODEM0];
    double baud = (600 << (modem >> 4 & 7)) * chip->crystal_hz / (3686400.0 * ((modem & 3) + 1));
    double seconds = ((modem >> 2 & 3) == MANCHESTER ? 2 : 1) / baud;
    return time_from_seconds(fmin(fmax(seconds, 1e-6), 1));
}

static void enter(Cc1000 *chip, RadioState state) {
    Node *node = chip->radio.node;
    if (chip->state == RADIO_OFF) chip->crystal_ready = node->now + chip->crystal_time;
    chip->state = state;
    chip->ready = later(node->now, chip->crystal_ready) + chip->lock_time;
    event_cancel(node, &chip->byte_starts);
    if (state < RADIO_RECEIVE)
        event_cancel(node, &chip->byte_ends);
    else if (chip->byte_ends.at == NEVER)
        event_schedule(node, &chip->byte_ends,
                       later(node->now, chip->crystal_ready) + 8 * chip->bit_time);
    chip->avr->spi_shifting = false;
}

static double power_column(const Cc1000 *chip, size_t column) {
    return table_lookup(chip->power_table, chip->power_table_size, 3, column,
                        chip->registers[PA_POW]);
}

static void update(Cc1000 *chip) {
    Radio *radio = &chip->radio;
    RadioState state = state_for(chip->registers[MAIN]);
    bool transmits = state == RADIO_TRANSMIT;
    chip->bit_time = bit_time(chip);
    chip->last_sinr = -1;
    if (state != chip->state) enter(chip, state);
    tune(chip);
    chip->power_dbm = transmits && chip->registers[PA_POW] ? power_column(chip, 1) : -INFINITY;
    const Burst *burst = radio->sending;
    if (burst && (burst->power_dbm != chip->power_dbm || burst->byte_time != 8 * chip->bit_time ||
                  burst->frequency_hz != radio->frequency_hz))
        radio_end(radio, radio->node->now);
    node_draw(radio->node, chip->device,
              transmits ? 1e-3 * fmax(power_column(chip, 2), 0) : chip->amperes[state]);
}

static void calibration_done(void *context) {
    Cc1000 *chip = context;
    chip->registers[CAL] |= CAL_COMPLETE;
}

static void write_calibration(Cc1000 *chip, uint8_t value) {
    Node *node = chip->radio.node;
    uint8_t before = chip->registers[CAL];
    bool starts = value & ~before & CAL_START;
    chip->registers[CAL] = (value & ~CAL_COMPLETE) | (starts ? 0 : before & CAL_COMPLETE);
    double duration = (double)chip->calibration_time * 1e6 / reference_hz(chip);
    if (starts) event_schedule(node, &chip->calibrated, node->now + (Time)fmin(duration, SECOND));
}

static void reset_registers(Cc1000 *chip, uint8_t main) {
    memset(chip->registers, 0, sizeof chip->registers);
    memcpy(chip->registers, RESET_VALUES, sizeof RESET_VALUES);
    chip->registers[MAIN] = main;
    event_cancel(chip->radio.node, &chip->calibrated);
}

static void write_register(Cc1000 *chip, unsigned address, uint8_t value) {
    if (address == CAL)
        write_calibration(chip, value);
    else if (address == MAIN && !(value & RESET_N))
        reset_registers(chip, value);
    else
        chip->registers[address] = value;
    update(chip);
}

bool cc1000_locked(const Cc1000 *chip) { return chip->state >= RADIO_SYNTHESISER; }

static uint8_t read_register(const Cc1000 *chip, unsigned address) {
    uint8_t value = chip->registers[address];
    return address == LOCK ? (value & ~LOCKED) | (cc1000_locked(chip) ? LOCKED : 0) : value;
}

/* With PALE low, seven address bits and a write bit; with PALE high, eight data bits. The radio
   samples on falling edges of PCLK, and presents the bits of a read on rising ones. */
void cc1000_configure(Cc1000 *chip, bool latch, bool clock, bool data) {
    bool latch_rose = latch && !chip->latch, latch_fell = !latch && chip->latch;
    bool clock_fell = !clock && chip->clock, clock_rose = clock && !chip->clock;
    chip->latch = latch;
    chip->clock = clock;
    if (latch_fell) chip->bit_count = 0;
    if (latch_rose) {
        bool addressed = chip->bit_count >= 8;
        chip->address = chip->shifted >> 1;
        chip->writes = chip->shifted & 1;
        chip->bit_count = addressed ? 0 : 8;
    }
    if (latch && (latch_rose || clock_rose) && !chip->writes && chip->bit_count < 8)
        chip->data_out = read_register(chip, chip->address) << chip->bit_count & 0x80;
    if (!clock_fell || (latch && chip->bit_count >= 8)) return;
    chip->shifted = chip->shifted << 1 | data;
    chip->bit_count += chip->bit_count < 8;
    if (latch && chip->writes && chip->bit_count == 8)
        write_register(chip, chip->address, chip->shifted);
}

void cc1000_power_on(Cc1000 *chip) {
    chip->state = RADIO_OFF;
    chip->latch = chip->clock = false;
    chip->bit_count = 8;
    reset_registers(chip, RX_PD | TX_PD | FS_PD | CORE_PD | BIAS_PD | RESET_N);
    update(chip);
}

static void read_band(Cc1000 *chip, Node *node) {
    double band = parameter(node, "radio.band_mhz");
    if (band != 433 && band != 868 && band != 915)
        node_fail(node, NO_ADDRESS, "radio.band_mhz must be 433, 868 or 915");
#define IN_BAND(key) (band == 433 ? "radio.band_433." key : "radio.band_915." key)
    chip->amperes[RADIO_RECEIVE] = 1e-3 * parameter(node, IN_BAND("receive_ma"));
    chip->amperes[RADIO_SYNTHESISER] = 1e-3 * parameter(node, IN_BAND("synthesiser_ma"));
    chip->rssi_db_per_v = parameter(node, IN_BAND("rssi_slope_db"));
    chip->rssi_zero_dbm = parameter(node, IN_BAND("rssi_zero_dbm"));
    chip->power_table = parameter_table(node, IN_BAND("transmit"), &chip->power_table_size);
}

static Time microseconds(Node *node, const char *name) {
    return time_from_seconds(1e-6 * parameter(node, name));
}

void cc1000_create(Cc1000 *chip, Avr *avr) {
    Node *node = avr->node;
    chip->avr = avr;
    chip->device = node_add_device(node, "radio");
    chip->amperes[RADIO_OFF] = 1e-3 * parameter(node, "radio.power_down_ma");
    chip->amperes[RADIO_CRYSTAL] = 1e-3 * parameter(node, "radio.crystal_ma");
    chip->amperes[RADIO_BIAS] = 1e-3 * parameter(node, "radio.bias_ma");
    read_band(chip, node);
    chip->crystal_hz = parameter(node, "radio.crystal_hz");
    chip->crystal_time = microseconds(node, "radio.crystal_start_us");
    chip->lock_time = microseconds(node, "radio.lock_us");
    chip->calibration_time = microseconds(node, "radio.calibration_us");
    chip->delay = microseconds(node, "radio.receive_delay_us");
    if (chip->delay < MICROSECOND || chip->delay > MILLISECOND)
        node_fail(node, NO_ADDRESS, "radio.receive_delay_us must be from 1 to 1000");
    chip->rssi_noise_db = parameter(node, "radio.rssi_noise_db");
    chip->noise_bandwidth_hz = parameter(node, "radio.noise_bandwidth_hz");
    chip->radio.bandwidth_hz = parameter(node, "radio.channel_width_hz");
    chip->radio.noise_mw = to_milliwatts(parameter(node, "radio.noise_dbm"));
    radio_init(&chip->radio, node, chip->delay);
    event_init(node, &chip->byte_ends, cc1000_byte_ends, chip);
    event_init(node, &chip->byte_starts, cc1000_byte_starts, chip);
    event_init(node, &chip->calibrated, calibration_done, chip);
}
