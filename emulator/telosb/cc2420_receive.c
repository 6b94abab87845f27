/* The CC2420's receiver, its FIFO and its clear-channel assessment (SWRS041B, sections 14 to 25).
 */
#include "telosb/cc2420.h"

enum { ACK_REQUEST = 0x20, CRC_OK = 0x80, RSSI_OFFSET_DB = -45 };
enum { CCA_BY_ENERGY = 0x40, CCA_BY_FRAME = 0x80 }; /* MDMCTRL0 */

/* The demodulator needs the last zero byte of the shortest standard preamble, which is byte 2. */
enum { FIRST_NEEDED_BYTE = 2 };
#define RSSI_WINDOW (4 * BYTE_TIME)
/* The mean over that window is taken as the level at its middle. */
#define RSSI_DELAY (RSSI_WINDOW / 2)

bool cc2420_rssi_valid(const Cc2420 *chip) {
    return chip->state == CC2420_RECEIVING &&
           chip->node->now >= chip->receiver.listening_from + RSSI_WINDOW;
}

bool cc2420_channel_clear(const Cc2420 *chip) {
    if (!cc2420_rssi_valid(chip)) return true;
    uint16_t mode = chip->registers[MDMCTRL0];
    bool loud = chip->receiver.rssi >= (int8_t)(chip->registers[RSSI] >> 8);
    return !(mode & CCA_BY_ENERGY && loud) && !(mode & CCA_BY_FRAME && chip->sfd);
}

static int8_t to_rssi(double milliwatts) {
    return (int8_t)fmax(-127, fmin(127, round(to_dbm(milliwatts)) - RSSI_OFFSET_DB));
}

/* A burst's end is not announced, so this looks again and again while one is on the air. */
static void sense(void *context) {
    Cc2420 *chip = context;
    Time now = chip->node->now;
    Air air = radio_listen(&chip->radio, now - RSSI_DELAY);
    Time change = air.strongest.burst ? earlier(air.until, now) : air.until;
    if (change != NEVER) event_schedule(chip->node, &chip->receiver.sense, change + RSSI_DELAY);
    chip->receiver.rssi = to_rssi(air.total_mw);
    cc2420_update_pins(chip);
}

static void look_at(Cc2420 *chip, Event *event, Time at) {
    if (at < event->at) event_schedule(chip->node, event, at);
}

static void burst_announced(void *context, Time start) {
    Cc2420 *chip = context;
    Cc2420Receiver *receiver = &chip->receiver;
    if (chip->state != CC2420_RECEIVING) return;
    look_at(chip, &receiver->sense,
            later(start + RSSI_DELAY, receiver->listening_from + RSSI_WINDOW));
    if (!receiver->signal.burst)
        look_at(chip, &receiver->byte, start + (FIRST_NEEDED_BYTE + 1) * BYTE_TIME);
}

/* Looks for a burst that starts late enough for a receiver that is free from `free_from` on. */
static void search(Cc2420 *chip, Time free_from) {
    Cc2420Receiver *receiver = &chip->receiver;
    receiver->signal.burst = NULL;
    receiver->address_pending = receiver->ack_wanted = chip->sfd = false;
    receiver->heard_until =
        later(free_from, receiver->listening_from) - FIRST_NEEDED_BYTE * BYTE_TIME - 1;
    const Burst *next = radio_next_signal(&chip->radio, receiver->heard_until).burst;
    event_schedule(chip->node, &receiver->byte,
                   next ? next->start + (FIRST_NEEDED_BYTE + 1) * BYTE_TIME : NEVER);
}

void cc2420_start_receiving(Cc2420 *chip) {
    Cc2420Receiver *receiver = &chip->receiver;
    receiver->listening_from = chip->node->now + TURNAROUND;
    event_schedule(chip->node, &receiver->sense, receiver->listening_from + RSSI_WINDOW);
    search(chip, chip->node->now);
}

/* What has come of an unfinished frame stays in the FIFO, as on the chip. */
void cc2420_stop_receiving(Cc2420 *chip) {
    chip->receiver.signal.burst = NULL;
    chip->receiver.address_pending = false;
    event_cancel(chip->node, &chip->receiver.byte);
    event_cancel(chip->node, &chip->receiver.sense);
}

void cc2420_flush_rx(Cc2420 *chip) {
    chip->receiver.fifo = (Cc2420Fifo){0};
    chip->engine.receive_wanted = false;
    if (chip->state == CC2420_RECEIVING && chip->sfd) search(chip, chip->node->now);
}

bool cc2420_store(Cc2420 *chip, uint8_t byte) {
    Cc2420Fifo *fifo = &chip->receiver.fifo;
    if (fifo->written - fifo->read == FIFO_SIZE) fifo->overflow = true;
    if (!fifo->overflow) chip->ram[RX_FIFO + fifo->written++ % FIFO_SIZE] = byte;
    return !fifo->overflow;
}

uint8_t cc2420_take(Cc2420 *chip) {
    Cc2420Fifo *fifo = &chip->receiver.fifo;
    uint8_t byte = chip->ram[RX_FIFO + fifo->read % FIFO_SIZE];
    fifo->just_completed = false;
    if (fifo->read == fifo->written) return byte;
    uint8_t length = chip->ram[RX_FIFO + fifo->first_frame % FIFO_SIZE] & LENGTH_MASK;
    if (++fifo->read > fifo->first_frame + length) fifo->first_frame = fifo->read;
    return byte;
}

bool cc2420_fifop(const Cc2420 *chip) {
    const Cc2420Fifo *fifo = &chip->receiver.fifo;
    uint64_t visible = chip->receiver.address_pending ? fifo->frame_start : fifo->written;
    return fifo->overflow || fifo->just_completed || fifo->read < fifo->complete_until ||
           visible > fifo->read + (chip->registers[IOCFG0] & 0x7F);
}

/* O-QPSK with 16 spreading codes: IEEE 802.15.4, annex E. */
static double bit_error_rate(double sinr) {
    if (sinr > 4) return 0;
    double sum = 0, choices = 16;
    for (int k = 2; k <= 16; k++) {
        choices *= (17.0 - k) / k;
        sum += (k % 2 ? -choices : choices) * exp(20 * sinr * (1.0 / k - 1));
    }
    return sum / 30;
}

static uint8_t demodulate(Cc2420 *chip) {
    Cc2420Receiver *receiver = &chip->receiver;
    const Buffer *bytes = &receiver->signal.burst->bytes;
    unsigned index = receiver->burst_index++;
    double sinr = radio_sinr(&chip->radio, receiver->signal, chip->node->now - BYTE_TIME / 2);
    if (index >= bytes->size) return radio_corrupt(&chip->radio, 0, 0.5);
    return radio_corrupt(&chip->radio, bytes->data[index], bit_error_rate(sinr));
}

/* The datasheet says only that correlation runs from about 50 to about 110. */
static uint8_t correlation(Cc2420 *chip) {
    double sinr = radio_sinr(&chip->radio, chip->receiver.signal, chip->node->now - BYTE_TIME / 2);
    return (uint8_t)(110 - 60 / (1 + 2 * sinr));
}

static void complete_frame(Cc2420 *chip) {
    Cc2420Receiver *receiver = &chip->receiver;
    Cc2420Fifo *fifo = &receiver->fifo;
    uint16_t crc = 0, mode = chip->registers[MDMCTRL0];
    for (unsigned i = 1; i < receiver->frame_size; i++) crc = cc2420_crc(crc, receiver->frame[i]);
    if (mode & AUTOCRC && receiver->frame_size > CHECKSUM_SIZE) {
        chip->ram[RX_FIFO + (fifo->written - 2) % FIFO_SIZE] =
            (uint8_t)to_rssi(receiver->signal.milliwatts + chip->radio.noise_mw);
        chip->ram[RX_FIFO + (fifo->written - 1) % FIFO_SIZE] =
            (crc ? 0 : CRC_OK) | correlation(chip);
    }
    fifo->complete_until = fifo->frame_start + 1;
    fifo->just_completed = true;
    bool automatic =
        !(~mode & (AUTOACK | AUTOCRC | ADR_DECODE)) && receiver->frame[1] & ACK_REQUEST;
    if (!crc && receiver->frame_size > 3 && (automatic || receiver->ack_wanted))
        cc2420_send_ack(chip);
    else
        search(chip, chip->node->now);
    cc2420_run_engine(chip);
}

static void reject_frame(Cc2420 *chip) {
    Cc2420Fifo *fifo = &chip->receiver.fifo;
    fifo->written = fifo->frame_start;
    if (fifo->read > fifo->written) fifo->read = fifo->first_frame = fifo->written;
    search(chip, chip->node->now);
}

static void frame_byte_received(Cc2420 *chip, uint8_t byte) {
    Cc2420Receiver *receiver = &chip->receiver;
    receiver->frame[receiver->frame_size++] = byte;
    chip->node->radio_bytes_received++;
    if (!cc2420_store(chip, byte)) {
        search(chip, chip->node->now);
        return;
    }
    bool last = receiver->frame_size > (receiver->frame[0] & LENGTH_MASK);
    AddressVerdict verdict = ADDRESS_ACCEPTED;
    if (receiver->address_pending)
        verdict = cc2420_check_address(chip, receiver->frame + 1, receiver->frame_size - 1);
    receiver->address_pending = verdict == ADDRESS_UNDECIDED;
    if (verdict == ADDRESS_REJECTED || (last && receiver->address_pending))
        reject_frame(chip);
    else if (last)
        complete_frame(chip);
}

static void preamble_byte_received(Cc2420 *chip, uint8_t byte) {
    Cc2420Receiver *receiver = &chip->receiver;
    if (byte == 0) return;
    if (byte != chip->registers[SYNCWORD] >> 8 || receiver->fifo.overflow) {
        search(chip, chip->node->now - BYTE_TIME + 1);
        return;
    }
    chip->sfd = true;
    chip->node->radio_bytes_received += receiver->burst_index;
    receiver->frame_size = 0;
    receiver->fifo.frame_start = receiver->fifo.written;
    receiver->address_pending = chip->registers[MDMCTRL0] & ADR_DECODE;
}

/* Returns whether a preamble has now been on the air for long enough, and is above the noise. */
static bool find_preamble(Cc2420 *chip) {
    Cc2420Receiver *receiver = &chip->receiver;
    Time now = chip->node->now;
    Signal signal;
    while ((signal = radio_next_signal(&chip->radio, receiver->heard_until)).burst) {
        Time due = signal.burst->start + (FIRST_NEEDED_BYTE + 1) * BYTE_TIME;
        if (due > now) {
            event_schedule(chip->node, &receiver->byte, due);
            return false;
        }
        receiver->heard_until = signal.burst->start;
        bool audible = radio_sinr(&chip->radio, signal, now - BYTE_TIME / 2) > 0.25;
        if (audible && signal.burst->byte_time == BYTE_TIME) break;
    }
    receiver->signal = signal;
    receiver->burst_index = FIRST_NEEDED_BYTE;
    return signal.burst;
}

static void byte_due(void *context) {
    Cc2420 *chip = context;
    if (!chip->receiver.signal.burst && !find_preamble(chip)) return;
    event_schedule(chip->node, &chip->receiver.byte, chip->node->now + BYTE_TIME);
    (chip->sfd ? frame_byte_received : preamble_byte_received)(chip, demodulate(chip));
    cc2420_update_pins(chip);
}

void cc2420_receiver_create(Cc2420 *chip) {
    chip->radio.announce = burst_announced;
    chip->radio.context = chip;
    event_init(chip->node, &chip->receiver.byte, byte_due, chip);
    event_init(chip->node, &chip->receiver.sense, sense, chip);
}
