/* CCM (NIST SP 800-38C), for headers shorter than 65,280 bytes. */
#include "mode_support.h"

#define HAS_HEADER 0x40

void mb_key_init(mb_key *key, const uint8_t *bytes) { mb_cipher_init(&key->cipher, bytes); }

static void format(uint8_t *block, const mb_message *message, uint16_t number) {
    memset(block, 0, 16);
    block[0] = 14 - message->nonce_size;
    memcpy(block + 1, message->nonce, message->nonce_size);
    block[14] = (uint8_t)(number >> 8);
    block[15] = (uint8_t)number;
}

static void absorb_header(const mb_key *key, const mb_message *message, uint8_t *sum) {
    uint8_t first = message->header_size < 14 ? (uint8_t)message->header_size : 14;
    sum[0] ^= (uint8_t)(message->header_size >> 8);
    sum[1] ^= (uint8_t)message->header_size;
    mb_xor(sum + 2, message->header, first);
    mb_cipher_encrypt(&key->cipher, sum);
    mb_cbc_absorb(&key->cipher, sum, message->header + first, message->header_size - first);
}

static void make_tag(const mb_key *key, const mb_message *message, const uint8_t *plaintext,
                     uint8_t *tag) {
    mb_block mask;
    format(tag, message, message->size);
    tag[0] |= (uint8_t)((message->tag_size - 2) << 2) | (message->header_size ? HAS_HEADER : 0);
    mb_cipher_encrypt(&key->cipher, tag);
    if (message->header_size) absorb_header(key, message, tag);
    mb_cbc_absorb(&key->cipher, tag, plaintext, message->size);
    format(mask, message, 0);
    mb_cipher_encrypt(&key->cipher, mask);
    mb_xor(tag, mask, message->tag_size);
}

static void xor_stream(const mb_key *key, const mb_message *message) {
    mb_block counter;
    format(counter, message, 1);
    mb_counter_xor(&key->cipher, counter, message);
}

void mb_aead_encrypt(const mb_key *key, const mb_message *message) {
    mb_block tag;
    make_tag(key, message, message->input, tag);
    xor_stream(key, message);
    memcpy(message->tag, tag, message->tag_size);
}

bool mb_aead_decrypt(const mb_key *key, const mb_message *message) {
    mb_block tag;
    xor_stream(key, message);
    make_tag(key, message, message->output, tag);
    return mb_check_tag(message, tag);
}
