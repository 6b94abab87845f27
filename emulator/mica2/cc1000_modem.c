/* The CC1000's data path. The receiver hears the air as it was one `delay` ago, which is also the
   look-ahead that lets nodes run in turn. */
#include "mica2/cc1000.h"

/* Bytes count as received when they come from a signal at least this clean. */
#define USABLE_ERROR_RATE 1e-2

/* Non-coherent FSK (Zuniga and Krishnamachari, SECON 2004). */
static double error_rate(Cc1000 *chip, const Air *air) {
    double signal = air->strongest.milliwatts;
    double sinr = signal / fmax(air->total_mw - signal, chip->radio.noise_mw);
    if (sinr != chip->last_sinr) {
        double exponent = sinr / 2 * chip->noise_bandwidth_hz * time_in_seconds(chip->bit_time);
        chip->last_sinr = sinr;
        chip->last_error_rate = exponent > 40 ? 0 : exp(-exponent) / 2;
    }
    return chip->last_error_rate;
}

static uint8_t byte_of(const Burst *burst, size_t index) {
    return index < burst->bytes.size ? burst->bytes.data[index] : 0;
}

/* The eight bits of a burst from the one that is on air at `at`. */
static uint8_t bits_from(const Burst *burst, Time at, Time bit_time) {
    size_t bit = (at - burst->start) / bit_time;
    return (byte_of(burst, bit / 8) << 8 | byte_of(burst, bit / 8 + 1)) >> (8 - bit % 8);
}

/* Bits are sampled in their middles, so a byte starts at any offset into the sender's. The
   strongest signal captures the demodulator, and the others count as noise. */
static uint8_t demodulate(Cc1000 *chip) {
    Radio *radio = &chip->radio;
    Time at = radio->node->now - chip->delay - 15 * chip->bit_time / 2;
    unsigned byte = 0;
    for (int64_t left = 8, count; left; left -= count, at += count * chip->bit_time) {
        Air air = radio_listen(radio, at);
        bool settled = at >= chip->ready;
        Time until = settled ? air.until : chip->ready;
        count =
            until > at + (left - 1) * chip->bit_time ? left : (until - at - 1) / chip->bit_time + 1;
        const Burst *burst = air.strongest.burst;
        uint8_t bits;
        if (settled && burst && burst->byte_time == 8 * chip->bit_time) {
            double rate = error_rate(chip, &air);
            bits = radio_corrupt(radio, bits_from(burst, at, chip->bit_time), rate);
            radio->node->radio_bytes_received += left == 8 && rate < USABLE_ERROR_RATE;
        } else {
            bits = random_next(&radio->random);
        }
        byte = byte << count | bits >> (8 - count);
    }
    return chip->inverts ? ~byte : byte;
}

/* The processor has one bit time after a byte to write the next. */
void cc1000_byte_ends(void *context) {
    Cc1000 *chip = context;
    Node *node = chip->radio.node;
    event_schedule(node, &chip->byte_ends, node->now + 8 * chip->bit_time);
    if (chip->state == RADIO_RECEIVE) {
        avr_spi_finish(chip->avr, demodulate(chip));
        return;
    }
    event_schedule(node, &chip->byte_starts, node->now + chip->bit_time);
    /* MOSI and MISO are joined at the radio's one data pin. */
    avr_spi_finish(chip->avr, chip->last_sent);
}

void cc1000_byte_starts(void *context) {
    Cc1000 *chip = context;
    Radio *radio = &chip->radio;
    Node *node = radio->node;
    chip->last_sent = avr_spi_begin(chip->avr);
    if (isinf(chip->power_dbm) || node->now < chip->ready) return;
    if (!radio->sending) radio_begin(radio, node->now, 8 * chip->bit_time, chip->power_dbm);
    radio_put(radio, chip->last_sent);
    node->radio_bytes_sent++;
}

/* A stronger signal gives a lower voltage. */
double cc1000_rssi_volts(Cc1000 *chip) {
    Radio *radio = &chip->radio;
    if (chip->state != RADIO_RECEIVE) return 0;
    double dbm = to_dbm(radio_listen(radio, radio->node->now - chip->delay).total_mw);
    dbm += chip->rssi_noise_db * random_normal(&radio->random);
    return (dbm - chip->rssi_zero_dbm) / chip->rssi_db_per_v;
}
