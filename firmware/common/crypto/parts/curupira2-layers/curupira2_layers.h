/* The layers of Curupira-2 (Simplicio, Barreto, Carvalho, Margi and Naslund, 2008).
 * Byte i + 3j of a block is row i, column j. Each layer is its own inverse. */
#ifndef MB_CURUPIRA2_LAYERS_H
#define MB_CURUPIRA2_LAYERS_H

#include "portable.h"

#define CURUPIRA2_BYTES 12

extern const uint8_t curupira2_sbox[256] MB_FLASH;

/* Multiplies the big-endian block by x^8, modulo x^96 + x^16 + x^13 + x^11 + 1. */
void curupira2_step(uint8_t *block);

MB_INLINE void curupira2_exchange(uint8_t *first, uint8_t *second) {
    uint8_t held = MB_LOOKUP(curupira2_sbox, *first);
    *first = MB_LOOKUP(curupira2_sbox, *second);
    *second = held;
}

/* Gamma, then pi. */
MB_INLINE void curupira2_substitute(uint8_t *state) {
#define CURUPIRA2_TOP_ROW(j) state[3 * (j)] = MB_LOOKUP(curupira2_sbox, state[3 * (j)])
    MB_EACH_4(CURUPIRA2_TOP_ROW, 0);
    curupira2_exchange(state + 1, state + 4);
    curupira2_exchange(state + 7, state + 10);
    curupira2_exchange(state + 2, state + 8);
    curupira2_exchange(state + 5, state + 11);
    MB_SETTLE(state);
}

MB_INLINE void curupira2_mix_column(uint8_t *column) {
    uint8_t v = mb_times_x(column[0] ^ column[1] ^ column[2], 0x4D);
    uint8_t w = mb_times_x(v, 0x4D);
    column[0] ^= v, column[1] ^= w, column[2] ^= v ^ w;
    MB_SETTLE(column);
}

/* Theta. */
MB_INLINE void curupira2_mix(uint8_t *state) {
#define CURUPIRA2_MIX(j) curupira2_mix_column(state + 3 * (j))
    MB_EACH_4(CURUPIRA2_MIX, 0);
}

MB_INLINE void curupira2_copy(uint8_t *to, const uint8_t *from) {
    mb_copy_state(to, from, CURUPIRA2_BYTES);
}

#endif
