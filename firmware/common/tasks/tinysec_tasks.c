/* seal: (key, header, payload, filler, room for the frame) -> (frame, empty if refused).
 * open, and open with the bytes arriving one by one:
 *     (key, header, room for the payload, nothing, frame) -> (header, payload), or nothing.
 * An empty key opens plain frames only. */
#include <string.h>

#include "task_adapter.h"
#include "tinysec.h"

enum { KEY, HEADER, PAYLOAD, FILLER, FRAME, FIELD_COUNT };

typedef struct {
    uint16_t destination, source, counter;
    uint8_t type, group, security;
} __attribute__((packed)) packet_header;

static tinysec_key key;
static const tinysec_key *key_in_use;
static tinysec_sender sender;
static tinysec_packet packet;
static packet_header *header;
static mb_field frame;
static bool accepted;

static bool take_input(const mb_fields *input) {
    const mb_field *field = input->field;
    if (input->count != FIELD_COUNT || field[HEADER].size != sizeof *header) return false;
    if ((field[KEY].size | field[PAYLOAD].size | field[FRAME].size) > UINT8_MAX) return false;
    header = (packet_header *)field[HEADER].data;
    sender = (tinysec_sender){.address = header->source, .counter = header->counter};
    packet.payload = field[PAYLOAD].data;
    packet.size = (uint8_t)field[PAYLOAD].size;
    packet.filler = field[FILLER].size ? field[FILLER].data : NULL;
    packet.destination = header->destination;
    packet.type = header->type;
    packet.group = header->group;
    packet.security = header->security;
    frame = field[FRAME];
    key_in_use = field[KEY].size ? &key : NULL;
    return !key_in_use || tinysec_set_key(&key, field[KEY].data, (uint8_t)field[KEY].size);
}

static bool prepare_seal(const mb_fields *input) {
    return take_input(input) && frame.size == TINYSEC_MAX_FRAME &&
           (key_in_use || packet.security == TINYSEC_PLAIN);
}

static void seal(void) { frame.size = tinysec_seal(&key, &sender, &packet, frame.data); }

static void give_frame(mb_fields *output) {
    output->field[0] = frame;
    output->count = 1;
}

static bool prepare_open(const mb_fields *input) {
    return take_input(input) && packet.size == TINYSEC_MAX_PAYLOAD;
}

static void open_whole(void) {
    accepted = tinysec_open(key_in_use, frame.data, (uint8_t)frame.size, &packet);
}

/* Bytes yet to come are inverted, so that reading one too early spoils the result. */
static void open_bytewise(void) {
    tinysec_opener opener;
    tinysec_verdict verdict = TINYSEC_WAITING;
    uint8_t received;
    for (received = 0; received < frame.size; received++) frame.data[received] ^= 0xFF;
    tinysec_open_begin(&opener, key_in_use, frame.data, &packet);
    for (received = 0; received < frame.size;) {
        frame.data[received++] ^= 0xFF;
        if (verdict != TINYSEC_WAITING) continue;
        do verdict = tinysec_open_step(&opener, received);
        while (verdict == TINYSEC_WORKING);
    }
    accepted = verdict == TINYSEC_ACCEPTED;
}

static void give_packet(mb_fields *output) {
    header->destination = packet.destination;
    header->source = packet.source;
    header->type = packet.type;
    header->group = packet.group;
    header->security = packet.security;
    output->field[0] = (mb_field){(uint8_t *)header, sizeof *header};
    output->field[1] = (mb_field){packet.payload, packet.size};
    output->count = accepted ? 2 : 0;
}

const mb_task mb_tasks[] = {
    {prepare_seal, seal, give_frame},
    {prepare_open, open_whole, give_packet},
    {prepare_open, open_bytewise, give_packet},
};
const uint8_t mb_task_count = MB_TASK_COUNT;
