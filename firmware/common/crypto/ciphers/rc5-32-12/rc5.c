/* RC5-32/12/8 (RFC 2040), with the 64-bit key that TinySec uses. The context is the subkeys. */
#include "block_cipher.h"
#include "portable.h"

#define ROUNDS 12
#define SUBKEYS (2 * ROUNDS + 2)
_Static_assert(MB_CIPHER_BYTES == 4 * SUBKEYS, "context size");

/* Neither processor has a barrel shifter: one fixed rotation for each bit of the count. */
MB_INLINE uint32_t rotate(uint32_t word, uint8_t count) {
    if (count & 16) word = mb_rotate_left(word, 16);
    if (count & 8) word = mb_rotate_left(word, 8);
    if (count & 4) word = mb_rotate_left(mb_rotate_left_3(word), 1);
    if (count & 2) word = mb_rotate_left(mb_rotate_left(word, 1), 1);
    if (count & 1) word = mb_rotate_left(word, 1);
    return word;
}

void mb_cipher_init(mb_cipher *cipher, const uint8_t *key) {
    mb_word32 *subkeys = (mb_word32 *)cipher;
    uint32_t constant = 0xB7E15163;
    for (uint8_t i = 0; i < SUBKEYS; i++, constant += 0x9E3779B9) subkeys[i] = constant;

    uint32_t current = ((const mb_word32 *)key)[0], next = ((const mb_word32 *)key)[1];
    uint32_t a = 0, b = 0;
    for (uint8_t pass = 0; pass < 3; pass++) {
        for (mb_word32 *subkey = subkeys; subkey != subkeys + SUBKEYS; subkey++) {
            a = *subkey = mb_rotate_left_3(*subkey + a + b);
            b += a;
            b = rotate(current + b, (uint8_t)b);
            current = next, next = b;
        }
    }
}

void mb_cipher_encrypt(const mb_cipher *cipher, uint8_t *block) {
    const mb_word32 *subkey = (const mb_word32 *)cipher;
    mb_word32 *words = (mb_word32 *)block;
    uint32_t a = words[0] + subkey[0], b = words[1] + subkey[1];
    for (uint8_t round = ROUNDS; round; round--) {
        subkey += 2;
        a = rotate(a ^ b, (uint8_t)b) + subkey[0];
        b = rotate(b ^ a, (uint8_t)a) + subkey[1];
    }
    words[0] = a, words[1] = b;
}

void mb_cipher_decrypt(const mb_cipher *cipher, uint8_t *block) {
    const mb_word32 *subkey = (const mb_word32 *)cipher + 2 * ROUNDS;
    mb_word32 *words = (mb_word32 *)block;
    uint32_t a = words[0], b = words[1];
    for (uint8_t round = ROUNDS; round; round--, subkey -= 2) {
        b = rotate(b - subkey[1], (uint8_t)-a) ^ a;
        a = rotate(a - subkey[0], (uint8_t)-b) ^ b;
    }
    words[0] = a - subkey[0], words[1] = b - subkey[1];
}
