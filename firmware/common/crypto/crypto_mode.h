/* The image's one MAC, AEAD or encryption mode. Each defines mb_key_init and the functions of
 * its kind. The build defines the sizes from the descriptors. */
#ifndef MB_CRYPTO_MODE_H
#define MB_CRYPTO_MODE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef MB_CIPHER_BYTES
#include "block_cipher.h"
#endif

typedef struct {
#ifdef MB_CIPHER_BYTES
    mb_cipher cipher;
#endif
#if MB_STATE_BYTES > 0
    union { /* whatever else depends on the key alone */
        uint8_t bytes[MB_STATE_BYTES];
        uintptr_t alignment;
    } state;
#endif
} mb_key;

/* `output` is `input` or does not overlap it. The sizes are ones that the descriptor allows. */
typedef struct {
    const uint8_t *nonce;
    const uint8_t *header; /* authenticated, not encrypted */
    const uint8_t *input;
    uint8_t *output;
    uint8_t *tag;
    uint16_t header_size;
    uint16_t size;
    uint8_t nonce_size;
    uint8_t tag_size;
} mb_message;

/* `bytes` has MB_KEY_BYTES, at an even address on the MSP430. */
void mb_key_init(mb_key *key, const uint8_t *bytes);

void mb_mac_tag(const mb_key *key, const mb_message *message);

void mb_mode_encrypt(const mb_key *key, const mb_message *message);
void mb_mode_decrypt(const mb_key *key, const mb_message *message);

void mb_aead_encrypt(const mb_key *key, const mb_message *message);
/* For a wrong tag, returns false and leaves the output all zero. */
bool mb_aead_decrypt(const mb_key *key, const mb_message *message);

#endif
