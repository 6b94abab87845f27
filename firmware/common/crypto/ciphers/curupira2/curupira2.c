/* Curupira-2 with a 96-bit key. The context is the eleven round keys; the designers' code
 * computes them on the fly instead. */
#include <string.h>

#include "block_cipher.h"
#include "curupira2_layers.h"

#define ROUNDS 10
_Static_assert(MB_CIPHER_BYTES == CURUPIRA2_BYTES * (ROUNDS + 1), "context size");

void mb_cipher_init(mb_cipher *cipher, const uint8_t *key) {
    mb_block evolving;
    uint8_t *round_key = cipher->bytes;
    memcpy(evolving, key, CURUPIRA2_BYTES);
    for (uint8_t round = 0;; round++, round_key += CURUPIRA2_BYTES) {
        curupira2_copy(round_key, evolving);
#define SELECT(j) round_key[3 * (j)] = MB_LOOKUP(curupira2_sbox, evolving[3 * (j)])
        MB_EACH_4(SELECT, 0);
        if (round == ROUNDS) break;
        evolving[0] ^= MB_LOOKUP(curupira2_sbox, round);
        curupira2_step(evolving);
    }
}

void mb_cipher_encrypt(const mb_cipher *cipher, uint8_t *block) {
    mb_block state;
    const uint8_t *key = cipher->bytes;
    curupira2_copy(state, block);
    for (uint8_t left = ROUNDS;; key += CURUPIRA2_BYTES) {
        mb_add_round_key(state, key, CURUPIRA2_BYTES);
        if (left-- == 0) break;
        curupira2_substitute(state);
        if (left) curupira2_mix(state);
    }
    curupira2_copy(block, state);
}

void mb_cipher_decrypt(const mb_cipher *cipher, uint8_t *block) {
    mb_block state;
    const uint8_t *key = cipher->bytes + CURUPIRA2_BYTES * ROUNDS;
    curupira2_copy(state, block);
    for (uint8_t round = ROUNDS;; round--, key -= CURUPIRA2_BYTES) {
        mb_add_round_key(state, key, CURUPIRA2_BYTES);
        if (round == 0) break;
        if (round != ROUNDS) curupira2_mix(state);
        curupira2_substitute(state);
    }
    curupira2_copy(block, state);
}
