/* Byte and block operations that the modes share. */
#ifndef MB_MODE_SUPPORT_H
#define MB_MODE_SUPPORT_H

#include <string.h>

#include "crypto_mode.h"
#include "portable.h"

void mb_xor(uint8_t *to, const uint8_t *from, uint8_t size);
/* `to` may be either source. */
void mb_xor_into(uint8_t *to, const uint8_t *first, const uint8_t *second, uint8_t size);
/* Takes the same time wherever the two differ. */
bool mb_equal(const uint8_t *first, const uint8_t *second, uint8_t size);
/* Ends a decryption: compares the tags, and wipes the output if they differ. */
bool mb_check_tag(const mb_message *message, const uint8_t *computed_tag);

#ifdef MB_CIPHER_BYTES
void mb_xor_block(uint8_t *to, const uint8_t *from);
/* Multiplies the big-endian block by x, in the field of CMAC and OCB. */
void mb_double(uint8_t *block);
/* Adds one to the big-endian block. */
void mb_increment(uint8_t *block);
/* Takes `size` bytes into a CBC-MAC, the last block filled with zeros. */
void mb_cbc_absorb(const mb_cipher *cipher, uint8_t *sum, const uint8_t *data, uint16_t size);
/* Xors the input with E(counter), E(counter + 1), ... into the output. Advances the counter. */
void mb_counter_xor(const mb_cipher *cipher, uint8_t *counter, const mb_message *message);
/* One whole block of OCB: the cipher between two xors of `offset`. Adds the plaintext to `sum`. */
void mb_masked_block(const mb_cipher *cipher, bool decrypting, const uint8_t *offset, uint8_t *sum,
                     uint8_t *to, const uint8_t *from);

/* The size of the next block of a string with `left` bytes to go. */
MB_INLINE uint8_t mb_piece(uint16_t left) {
    return left < MB_BLOCK_BYTES ? (uint8_t)left : MB_BLOCK_BYTES;
}

MB_INLINE void mb_encrypt_zeros(const mb_cipher *cipher, uint8_t *block) {
    memset(block, 0, MB_BLOCK_BYTES);
    mb_cipher_encrypt(cipher, block);
}

MB_INLINE void mb_encrypt_copy(const mb_cipher *cipher, uint8_t *to, const uint8_t *from) {
    memcpy(to, from, MB_BLOCK_BYTES);
    mb_cipher_encrypt(cipher, to);
}
#endif

#endif
