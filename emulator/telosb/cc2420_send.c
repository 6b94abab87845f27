/* The CC2420's transmitter and its FIFO (SWRS041B, sections 16 and 17). */
#include "telosb/cc2420.h"

#include "telosb/cc2420_security.h"

enum { LONG_TURNAROUND = 0x2000, ACK_LENGTH = 5, ACK_FRAME = 0x02, FRAME_PENDING = 0x10 };

void cc2420_flush_tx(Cc2420 *chip) {
    Cc2420Sender *sender = &chip->sender;
    sender->queued = 0;
    sender->sent = sender->underflow = sender->secured = chip->engine.send_wanted = false;
}

void cc2420_queue(Cc2420 *chip, uint8_t byte) {
    Cc2420Sender *sender = &chip->sender;
    if (sender->underflow) return;
    if (sender->sent) {
        sender->queued = 0;
        sender->sent = sender->secured = false;
    }
    if (sender->queued < FIFO_SIZE) chip->ram[TX_FIFO + sender->queued++] = byte;
    cc2420_run_engine(chip);
}

static void finish_at(Cc2420 *chip, Time end) {
    radio_end(&chip->radio, end);
    event_schedule(chip->node, &chip->sender.end, end);
}

/* The byte at `index` from the length byte on, or -1 if the FIFO has run dry. */
static int frame_byte(Cc2420 *chip, unsigned index, unsigned *size) {
    Cc2420Sender *sender = &chip->sender;
    const uint8_t *frame = sender->is_ack ? sender->ack : chip->ram + TX_FIFO;
    unsigned available = sender->is_ack ? sizeof sender->ack : sender->queued;
    unsigned checksum = sender->is_ack ? CHECKSUM_SIZE : cc2420_checksum_size(chip);
    *size = 1 + (frame[0] & LENGTH_MASK);
    if (index && index + checksum >= *size)
        return (uint8_t)(sender->crc >> (index + 1 == *size ? 8 : 0));
    if (index >= available) return -1;
    if (index) sender->crc = cc2420_crc(sender->crc, frame[index]);
    return frame[index];
}

static void feed(void *context) {
    Cc2420 *chip = context;
    Cc2420Sender *sender = &chip->sender;
    unsigned size, index = sender->fed++;
    int byte = frame_byte(chip, index, &size);
    Time byte_end = chip->node->now + LOOKAHEAD;
    if (byte < 0) {
        sender->underflow = true;
    } else {
        radio_put(&chip->radio, (uint8_t)byte);
        chip->node->radio_bytes_sent++;
    }
    if (byte >= 0 && index + 1 < size)
        event_schedule(chip->node, &sender->feed, chip->node->now + BYTE_TIME);
    else
        finish_at(chip, byte_end);
}

static void delimiter_sent(void *context) {
    Cc2420 *chip = context;
    chip->sfd = true;
    cc2420_update_pins(chip);
}

static void frame_sent(void *context) {
    Cc2420 *chip = context;
    if (!chip->sender.is_ack) chip->sender.sent = true;
    cc2420_enter(chip, CC2420_RECEIVING);
}

/* The preamble's last zero byte belongs to the sync word. */
static void begin(Cc2420 *chip, Time turnaround, bool is_ack) {
    Cc2420Sender *sender = &chip->sender;
    Node *node = chip->node;
    unsigned zeroes = (chip->registers[MDMCTRL0] & 15u) + 2;
    cc2420_enter(chip, CC2420_SENDING);
    sender->start = node->now + turnaround;
    sender->is_ack = is_ack;
    sender->fed = sender->crc = 0;
    radio_begin(&chip->radio, sender->start, BYTE_TIME, cc2420_output_dbm(chip));
    for (unsigned i = 0; i < zeroes; i++) radio_put(&chip->radio, 0);
    radio_put(&chip->radio, (uint8_t)(chip->registers[SYNCWORD] >> 8));
    node->radio_bytes_sent += zeroes + 1;
    Time delimiter_end = sender->start + (zeroes + 1) * BYTE_TIME;
    event_schedule(node, &sender->delimiter, delimiter_end);
    event_schedule(node, &sender->feed, delimiter_end + BYTE_TIME - LOOKAHEAD);
}

void cc2420_send_frame(Cc2420 *chip) {
    if (chip->state == CC2420_SENDING) return;
    if (cc2420_security_mode(chip->registers[SECCTRL0]) != SECURITY_OFF) {
        chip->engine.send_wanted = true;
        cc2420_run_engine(chip);
    }
    begin(chip, chip->registers[TXCTRL] & LONG_TURNAROUND ? TURNAROUND : LOOKAHEAD, false);
}

void cc2420_send_ack(Cc2420 *chip) {
    uint8_t *ack = chip->sender.ack;
    ack[0] = ACK_LENGTH;
    ack[1] = ACK_FRAME | (chip->sender.frame_pending ? FRAME_PENDING : 0);
    ack[3] = chip->receiver.frame[3];
    begin(chip, TURNAROUND, true);
}

/* Other nodes may already have heard the next look-ahead of a frame that is cut short. */
void cc2420_stop_sending(Cc2420 *chip) {
    radio_end(&chip->radio, chip->node->now + LOOKAHEAD);
    event_cancel(chip->node, &chip->sender.feed);
    event_cancel(chip->node, &chip->sender.delimiter);
    event_cancel(chip->node, &chip->sender.end);
}

void cc2420_sender_create(Cc2420 *chip) {
    event_init(chip->node, &chip->sender.feed, feed, chip);
    event_init(chip->node, &chip->sender.delimiter, delimiter_sent, chip);
    event_init(chip->node, &chip->sender.end, frame_sent, chip);
}
