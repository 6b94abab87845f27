/* The image's one block cipher. The build defines MB_BLOCK_BYTES, MB_KEY_BYTES and
 * MB_CIPHER_BYTES from the cipher's descriptor. */
#ifndef MB_BLOCK_CIPHER_H
#define MB_BLOCK_CIPHER_H

#include <stdint.h>

/* The MSP430 moves words only at even addresses; the AVR has no alignment. */
#ifndef __AVR__
#define MB_EVEN __attribute__((aligned(2)))
#else
#define MB_EVEN
#endif

typedef uint8_t mb_block[MB_BLOCK_BYTES] MB_EVEN;

/* The expanded key. Each implementation lays it out as it likes. */
typedef union {
    uint8_t bytes[MB_CIPHER_BYTES];
    uintptr_t alignment;
} mb_cipher;

/* `key` has MB_KEY_BYTES. On the MSP430, `key` and `block` are at even addresses. */
void mb_cipher_init(mb_cipher *cipher, const uint8_t *key);
void mb_cipher_encrypt(const mb_cipher *cipher, uint8_t *block);
void mb_cipher_decrypt(const mb_cipher *cipher, uint8_t *block);

#endif
