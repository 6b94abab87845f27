#include "tinysec_link.h"

#include <string.h>

#include "tinysec_scheme.h"

#ifndef TINYSEC_KEY_SLOTS
#define TINYSEC_KEY_SLOTS 1
#endif

_Static_assert(LINK_MAX_FRAME == TINYSEC_MAX_FRAME && LINK_MAX_PAYLOAD == TINYSEC_MAX_PAYLOAD &&
                   LINK_LENGTH_AT == TINYSEC_LENGTH_AT && (int)LINK_WORKING == TINYSEC_WORKING &&
                   (int)LINK_ACCEPTED == TINYSEC_ACCEPTED && (int)LINK_REJECTED == TINYSEC_REJECTED,
               "tinysec_link.h must agree with tinysec.h");

#define UNKNOWN_SOURCE 0xFFFF

static tinysec_key keys[TINYSEC_KEY_SLOTS];
static volatile bool has_key[TINYSEC_KEY_SLOTS];
static tinysec_sender sender;
static tinysec_opener opener;
static tinysec_packet opened;

static const tinysec_key *key_in(uint8_t slot) {
    return slot < TINYSEC_KEY_SLOTS && has_key[slot] ? &keys[slot] : NULL;
}

static uint8_t security_bits(uint8_t mode) {
    if (mode == TINYSEC_DISABLED) return TINYSEC_PLAIN;
    return mode == TINYSEC_AUTH_ONLY ? TINYSEC_AUTH : TINYSEC_AE;
}

bool link_set_key(uint8_t slot, const uint8_t *key, uint8_t size) {
    if (slot >= TINYSEC_KEY_SLOTS) return false;
    has_key[slot] = false;
    has_key[slot] = tinysec_set_key(&keys[slot], key, size);
    return has_key[slot];
}

void link_forget_keys(void) {
    for (uint8_t slot = 0; slot < TINYSEC_KEY_SLOTS; slot++) has_key[slot] = false;
    memset(keys, 0, sizeof keys);
    sender = (tinysec_sender){0};
}

void link_skip_counter_to(uint16_t counter) {
    if (counter > sender.counter) sender.counter = counter;
}

uint16_t link_counter(void) { return sender.counter; }

bool link_can_seal(uint8_t slot, uint8_t mode) {
    if (mode == TINYSEC_DISABLED) return true;
    return key_in(slot) && !(sender.exhausted && TINYSEC_HAS_IV(security_bits(mode)));
}

uint8_t link_seal(uint8_t slot, uint8_t mode, const link_header *header, uint8_t *payload,
                  uint8_t *frame) {
    const tinysec_packet packet = {.payload = payload,
                                   .destination = header->destination,
                                   .type = header->type,
                                   .group = header->group,
                                   .security = security_bits(mode),
                                   .size = header->length};
    if (!link_can_seal(slot, mode)) return 0;
    sender.address = header->source;
    return tinysec_seal(key_in(slot), &sender, &packet, frame);
}

uint8_t link_frame_size(uint8_t length_byte) { return tinysec_frame_size(length_byte); }

uint8_t link_frame_mode(uint8_t length_byte) {
    uint8_t bits = length_byte & TINYSEC_SECURITY_MASK;
    if (bits == TINYSEC_PLAIN) return TINYSEC_DISABLED;
    return bits == TINYSEC_AUTH ? TINYSEC_AUTH_ONLY : TINYSEC_ENCRYPT_AND_AUTH;
}

bool link_open_begin(uint8_t slot, const uint8_t *frame, uint8_t *payload) {
    bool plain = link_frame_mode(frame[TINYSEC_LENGTH_AT]) == TINYSEC_DISABLED;
    opened.payload = payload;
    tinysec_open_begin(&opener, plain ? NULL : key_in(slot), frame, &opened);
    return plain || key_in(slot);
}

link_verdict link_open_step(uint8_t received, link_header *header) {
    tinysec_verdict verdict = tinysec_open_step(&opener, received);
    if (verdict == TINYSEC_ACCEPTED) {
        header->destination = opened.destination;
        header->source = TINYSEC_HAS_IV(opened.security) ? opened.source : UNKNOWN_SOURCE;
        header->type = opened.type;
        header->length = opened.size;
        header->group = opened.group;
    }
    return (link_verdict)verdict;
}
