/* The CC2420 radio (datasheet SWRS041B), in its buffered mode. */
#pragma once

#include "core/medium.h"

enum { CC2420_RAM_SIZE = 0x170, CC2420_REGISTERS = 0x40 };
enum { TX_FIFO = 0x000, RX_FIFO = 0x080, FIFO_SIZE = 128 };

/* The status pins, as bits. */
enum { CC2420_FIFOP = 1, CC2420_FIFO = 2, CC2420_CCA = 4, CC2420_SFD = 8 };

enum {
    MAIN = 0x10,
    MDMCTRL0,
    RSSI = 0x13,
    SYNCWORD,
    TXCTRL,
    FSCTRL = 0x18,
    SECCTRL0,
    SECCTRL1,
    IOCFG0 = 0x1C,
    IOCFG1,
};

enum { AUTOACK = 0x10, AUTOCRC = 0x20, ADR_DECODE = 0x800 }; /* MDMCTRL0 */
enum { CHECKSUM_SIZE = 2, LENGTH_MASK = 0x7F };

#define BYTE_TIME (32 * MICROSECOND)
#define TURNAROUND (6 * BYTE_TIME)
/* The shorter of the two turnarounds. A sender puts each byte this long before it has been sent. */
#define LOOKAHEAD (4 * BYTE_TIME)

typedef enum {
    CC2420_OFF,
    CC2420_POWER_DOWN,
    CC2420_STARTING, /* the crystal */
    CC2420_IDLE,
    CC2420_RECEIVING,
    CC2420_SENDING,
} Cc2420State;

typedef struct {
    Event feed, delimiter, end;
    Time start;
    unsigned queued; /* bytes in the FIFO */
    unsigned fed;    /* bytes put on the air, from the length byte on */
    uint16_t crc;
    uint8_t ack[4];
    bool is_ack, frame_pending, sent, underflow, secured;
} Cc2420Sender;

/* The FIFO's counters never wrap; a byte's place is its number modulo the FIFO's size. */
typedef struct {
    uint64_t written, read;
    uint64_t frame_start;    /* of the frame that is arriving */
    uint64_t first_frame;    /* the start of the oldest frame not wholly read */
    uint64_t complete_until; /* one past the start of the newest complete frame */
    bool just_completed, overflow;
} Cc2420Fifo;

typedef struct {
    Event byte, sense;
    Time listening_from, heard_until;
    Signal signal; /* its burst is NULL while searching */
    unsigned burst_index, frame_size;
    uint8_t frame[FIFO_SIZE];
    bool address_pending, ack_wanted;
    int8_t rssi;
    Cc2420Fifo fifo;
} Cc2420Receiver;

typedef struct {
    Event done;
    bool alone, hides_fifo, send_wanted, receive_wanted;
    Time alone_time, ctr_time, cbc_mac_time, ccm_time;
} Cc2420Engine;

typedef struct {
    Node *node;
    Radio radio;
    Cc2420State state;
    Event crystal_stable;
    Time regulator_ready;
    bool in_reset, selected, sfd;
    unsigned spi_count, ram_address;
    uint8_t spi_command, spi_second;
    uint16_t registers[CC2420_REGISTERS];
    uint8_t ram[CC2420_RAM_SIZE];
    Cc2420Sender sender;
    Cc2420Receiver receiver;
    Cc2420Engine engine;

    void (*pins_changed)(void *context, unsigned levels);
    void *context;
    Device *device;
    double off_a, power_down_a, idle_a, receive_a;
    const double *transmit_table;
    size_t transmit_table_size;
    Time regulator_time, crystal_time;
} Cc2420;

/* For the board. */
void cc2420_create(Cc2420 *, Node *, void (*pins_changed)(void *, unsigned), void *context);
void cc2420_power_on(Cc2420 *);
void cc2420_set_pins(Cc2420 *, bool regulator_on, bool in_reset, bool selected);
uint8_t cc2420_exchange(Cc2420 *, uint8_t byte);

/* The rest is for the chip's own parts. */
void cc2420_enter(Cc2420 *, Cc2420State);
void cc2420_update_pins(Cc2420 *);
/* From the board file's table, at the present PA_LEVEL. */
double cc2420_output_dbm(const Cc2420 *);

/* The ITU-T checksum of IEEE 802.15.4, lowest bit first. */
static inline uint16_t cc2420_crc(uint16_t crc, uint8_t byte) {
    crc ^= byte;
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * 0x8408;
    return crc;
}

static inline unsigned cc2420_checksum_size(const Cc2420 *chip) {
    return chip->registers[MDMCTRL0] & AUTOCRC ? CHECKSUM_SIZE : 0;
}

void cc2420_sender_create(Cc2420 *);
void cc2420_send_frame(Cc2420 *);
void cc2420_send_ack(Cc2420 *);
void cc2420_stop_sending(Cc2420 *);
void cc2420_flush_tx(Cc2420 *);
void cc2420_queue(Cc2420 *, uint8_t byte);

void cc2420_receiver_create(Cc2420 *);
void cc2420_start_receiving(Cc2420 *);
void cc2420_stop_receiving(Cc2420 *);
bool cc2420_rssi_valid(const Cc2420 *);
bool cc2420_channel_clear(const Cc2420 *);
void cc2420_flush_rx(Cc2420 *);
bool cc2420_store(Cc2420 *, uint8_t byte);
uint8_t cc2420_take(Cc2420 *);
bool cc2420_fifop(const Cc2420 *);

typedef enum { ADDRESS_UNDECIDED, ADDRESS_ACCEPTED, ADDRESS_REJECTED } AddressVerdict;
/* `frame` holds the `size` bytes that have followed the length byte so far. */
AddressVerdict cc2420_check_address(const Cc2420 *, const uint8_t *frame, unsigned size);

void cc2420_engine_create(Cc2420 *);
void cc2420_start_alone(Cc2420 *);
/* Does any in-line operation that has been asked for, once its frame is whole. */
void cc2420_run_engine(Cc2420 *);
static inline bool cc2420_engine_busy(const Cc2420 *chip) { return chip->engine.done.at != NEVER; }
