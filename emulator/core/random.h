/* Seeded random numbers (SplitMix64). Each user owns a state, so no result depends on the order
   in which nodes are run. */
#pragma once

#include <math.h>
#include <stdint.h>

static inline uint64_t random_next(uint64_t *state) {
    uint64_t z = *state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

/* The state of an independent stream. */
static inline uint64_t random_fork(uint64_t seed, uint64_t stream) {
    uint64_t mixed = random_next(&seed) ^ stream;
    return random_next(&mixed);
}

/* In (0, 1). */
static inline double random_uniform(uint64_t *state) {
    return ((double)(random_next(state) >> 12) + 0.5) * 0x1p-52;
}

static inline double random_normal(uint64_t *state) {
    double radius = sqrt(-2 * log(random_uniform(state)));
    return radius * cos(6.283185307179586 * random_uniform(state));
}
