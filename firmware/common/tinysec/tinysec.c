/* The framing, which is the same for every scheme. */
#include "tinysec_scheme.h"

#define TYPE_AT 2
#define GROUP_AT 4
#define PLAIN_PAYLOAD_AT 5
#define CRC_BYTES 2

static void put_word(uint8_t *to, uint16_t word) {
    to[0] = (uint8_t)word;
    to[1] = (uint8_t)(word >> 8);
}

static uint16_t get_word(const uint8_t *from) { return from[0] | (uint16_t)from[1] << 8; }

/* x^16 + x^12 + x^5 + 1 from zero, most significant bit first, a byte at a time. */
static uint16_t crc(const uint8_t *data, uint8_t size) {
    uint8_t high = 0, low = 0;
    for (; size; size--) {
        uint8_t top = high ^ *data++;
        top ^= top >> 4;
        high = low ^ (uint8_t)(top << 4) ^ top >> 3;
        low = top ^ (uint8_t)(top << 5);
    }
    return (uint16_t)high << 8 | low;
}

uint8_t tinysec_frame_size(uint8_t length_byte) {
    uint8_t security = length_byte & TINYSEC_SECURITY_MASK;
    uint8_t size = length_byte & ~TINYSEC_SECURITY_MASK;
    if (size > TINYSEC_MAX_PAYLOAD) return 0;
    if (security == TINYSEC_PLAIN) return PLAIN_PAYLOAD_AT + size + CRC_BYTES;
    if (!(security & TINYSEC_AUTH)) return 0;
#if TINYSEC_MIN_CIPHERTEXT
    if (security == TINYSEC_AE && size < TINYSEC_MIN_CIPHERTEXT) size = TINYSEC_MIN_CIPHERTEXT;
#endif
    size += TINYSEC_HAS_IV(security) ? TINYSEC_IV_BYTES : TINYSEC_HEADER_BYTES;
    return size + TINYSEC_MAC_BYTES;
}

uint8_t tinysec_seal(const tinysec_key *key, tinysec_sender *sender, const tinysec_packet *packet,
                     uint8_t *frame) {
    if (packet->size > TINYSEC_MAX_PAYLOAD || packet->security & ~TINYSEC_SECURITY_MASK) return 0;
    uint8_t size = tinysec_frame_size(packet->security | packet->size);
    if (size == 0) return 0;
    if (TINYSEC_HAS_IV(packet->security)) {
        if (sender->exhausted) return 0;
        put_word(frame + TINYSEC_COUNTER_AT, sender->counter);
        put_word(frame + TINYSEC_SOURCE_AT, sender->address);
        sender->exhausted = ++sender->counter == 0;
    }
    put_word(frame, packet->destination);
    frame[TYPE_AT] = packet->type;
    frame[TINYSEC_LENGTH_AT] = packet->security | packet->size;
    if (packet->security == TINYSEC_PLAIN) {
        frame[GROUP_AT] = packet->group;
        memcpy(frame + PLAIN_PAYLOAD_AT, packet->payload, packet->size);
        put_word(frame + size - CRC_BYTES, crc(frame, size - CRC_BYTES));
    } else {
        tinysec_protect(key, packet, frame, size);
    }
    return size;
}

void tinysec_open_begin(tinysec_opener *opener, const tinysec_key *key, const uint8_t *frame,
                        tinysec_packet *packet) {
    *opener = (tinysec_opener){.key = key, .frame = frame, .packet = packet};
}

static bool read_header(tinysec_opener *opener) {
    tinysec_packet *packet = opener->packet;
    uint8_t length_byte = opener->frame[TINYSEC_LENGTH_AT];
    uint8_t security = length_byte & TINYSEC_SECURITY_MASK;
    if ((security == TINYSEC_PLAIN) != !opener->key) return false;
    opener->frame_size = tinysec_frame_size(length_byte);
    if (opener->frame_size == 0) return false;
    packet->destination = get_word(opener->frame);
    packet->type = opener->frame[TYPE_AT];
    packet->security = security;
    packet->size = length_byte & ~TINYSEC_SECURITY_MASK;
    packet->source = packet->group = 0;
    return true;
}

static tinysec_verdict open_plain(const tinysec_opener *opener, uint8_t received) {
    const uint8_t *frame = opener->frame;
    uint8_t covered = opener->frame_size - CRC_BYTES;
    if (received < opener->frame_size) return TINYSEC_WAITING;
    if (crc(frame, covered) != get_word(frame + covered)) return TINYSEC_REJECTED;
    opener->packet->group = frame[GROUP_AT];
    memcpy(opener->packet->payload, frame + PLAIN_PAYLOAD_AT, opener->packet->size);
    return TINYSEC_ACCEPTED;
}

tinysec_verdict tinysec_open_step(tinysec_opener *opener, uint8_t received) {
    tinysec_packet *packet = opener->packet;
    if (received < TINYSEC_HEADER_BYTES) return TINYSEC_WAITING;
    if (opener->frame_size == 0 && !read_header(opener)) return TINYSEC_REJECTED;
    if (!opener->key) return open_plain(opener, received);
    tinysec_verdict verdict = tinysec_unprotect_step(opener, received);
    if (verdict == TINYSEC_REJECTED) memset(packet->payload, 0, packet->size);
    if (verdict == TINYSEC_ACCEPTED && TINYSEC_HAS_IV(packet->security))
        packet->source = get_word(opener->frame + TINYSEC_SOURCE_AT);
    return verdict;
}

bool tinysec_open(const tinysec_key *key, const uint8_t *frame, uint8_t size,
                  tinysec_packet *packet) {
    if (size < TINYSEC_HEADER_BYTES || size != tinysec_frame_size(frame[TINYSEC_LENGTH_AT]))
        return false;
    tinysec_opener opener;
    tinysec_verdict verdict;
    tinysec_open_begin(&opener, key, frame, packet);
    do verdict = tinysec_open_step(&opener, size);
    while (verdict == TINYSEC_WORKING);
    return verdict == TINYSEC_ACCEPTED;
}
