/* Speck64/128 (Beaulieu et al., 2013). Words are little-endian and the first one is y, as in the
 * designers' implementation guide. The context is the round keys. */
#include "block_cipher.h"
#include "portable.h"

#define ROUNDS 27
_Static_assert(MB_CIPHER_BYTES == 4 * ROUNDS, "context size");

MB_INLINE void round_forward(uint32_t *x, uint32_t *y, uint32_t key) {
    *x = (mb_rotate_left(*x, 24) + *y) ^ key;
    *y = mb_rotate_left_3(*y) ^ *x;
}

MB_INLINE uint32_t rotate_right_3(uint32_t word) {
    return mb_rotate_left(mb_rotate_left(mb_rotate_left(word, 31), 31), 31);
}

void mb_cipher_init(mb_cipher *cipher, const uint8_t *key) {
    mb_word32 *round_key = (mb_word32 *)cipher;
    const mb_word32 *words = (const mb_word32 *)key;
    uint32_t k = words[0], first = words[1], second = words[2], third = words[3];
    *round_key = k;
    for (uint8_t round = 0; round < ROUNDS - 1; round++) {
        uint32_t l = first;
        round_forward(&l, &k, round);
        *++round_key = k;
        first = second, second = third, third = l;
    }
}

void mb_cipher_encrypt(const mb_cipher *cipher, uint8_t *block) {
    const mb_word32 *round_key = (const mb_word32 *)cipher;
    mb_word32 *words = (mb_word32 *)block;
    uint32_t y = words[0], x = words[1];
    for (uint8_t round = ROUNDS; round; round--) round_forward(&x, &y, *round_key++);
    words[0] = y, words[1] = x;
}

void mb_cipher_decrypt(const mb_cipher *cipher, uint8_t *block) {
    const mb_word32 *round_key = (const mb_word32 *)cipher + ROUNDS;
    mb_word32 *words = (mb_word32 *)block;
    uint32_t y = words[0], x = words[1];
    for (uint8_t round = ROUNDS; round; round--) {
        y = rotate_right_3(y ^ x);
        x = mb_rotate_left((x ^ *--round_key) - y, 8);
    }
    words[0] = y, words[1] = x;
}
