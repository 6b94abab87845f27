/* 32-bit additions, rotations and logic, in the shape of SHA-256's rounds. */
#define ROUNDS 1500
#include "workload.h"

static uint32_t schedule[16], state[8] = {1, 2, 3, 4, 5, 6, 7, 8};

static uint32_t rotate(uint32_t x, uint8_t n) { return x >> n | x << (32 - n); }

static void step(void) {
    for (uint8_t i = 0; i < 32; i++) {
        uint32_t a = state[0], e = state[4];
        uint32_t word = schedule[i & 15] += rotate(schedule[(i + 1) & 15], 7) + noise();
        uint32_t first = state[7] + word + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) +
                         ((e & state[5]) ^ (~e & state[6]));
        uint32_t second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) +
                          ((a & state[1]) ^ (a & state[2]) ^ (state[1] & state[2]));
        memmove(state + 1, state, 7 * sizeof *state);
        state[4] += first;
        state[0] = first + second;
    }
    checksum ^= state[0];
}
