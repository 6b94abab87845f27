/* TinySec frames under an AEAD. The nonce holds the whole header, so the tag covers it without
 * associated data. An Auth frame's payload is the associated data of an empty message. */
#include "tinysec_scheme.h"

bool tinysec_set_key(tinysec_key *key, const uint8_t *bytes, uint8_t size) {
    uint16_t aligned[(TINYSEC_KEY_BYTES + 1) / 2];
    if (size != TINYSEC_KEY_BYTES) return false;
    mb_key_init(key, memcpy(aligned, bytes, size));
    return true;
}

static void describe(mb_message *message, const tinysec_packet *packet, const uint8_t *input,
                     uint8_t *output) {
    bool secret = packet->security == TINYSEC_AE;
    message->header = message->input = input;
    message->output = output;
    message->header_size = secret ? 0 : packet->size;
    message->size = secret ? packet->size : 0;
    message->nonce_size = MB_NONCE_BYTES;
    message->tag_size = TINYSEC_MAC_BYTES;
    if (!secret) memcpy(output, input, packet->size);
}

void tinysec_protect(const tinysec_key *key, const tinysec_packet *packet, uint8_t *frame,
                     uint8_t frame_size) {
    uint8_t nonce[MB_NONCE_BYTES];
    mb_message message = {.nonce = nonce, .tag = frame + frame_size - TINYSEC_MAC_BYTES};
    tinysec_make_iv(nonce, MB_NONCE_BYTES, frame);
    describe(&message, packet, packet->payload, frame + TINYSEC_IV_BYTES);
    mb_aead_encrypt(key, &message);
}

tinysec_verdict tinysec_unprotect_step(tinysec_opener *opener, uint8_t received) {
    if (received < opener->frame_size) return TINYSEC_WAITING;
    uint8_t nonce[MB_NONCE_BYTES], tag[TINYSEC_MAC_BYTES];
    mb_message message = {.nonce = nonce, .tag = tag};
    tinysec_make_iv(nonce, MB_NONCE_BYTES, opener->frame);
    memcpy(tag, opener->frame + opener->frame_size - TINYSEC_MAC_BYTES, TINYSEC_MAC_BYTES);
    describe(&message, opener->packet, opener->frame + TINYSEC_IV_BYTES, opener->packet->payload);
    return mb_aead_decrypt(opener->key, &message) ? TINYSEC_ACCEPTED : TINYSEC_REJECTED;
}
