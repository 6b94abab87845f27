/* The square complete transform: four rounds of Curupira-2 without a key. */
#include "curupira2_layers.h"
#include "permutation.h"

void mb_permute(uint8_t *block) {
    uint8_t state[CURUPIRA2_BYTES] __attribute__((aligned(sizeof(mb_lane))));
    curupira2_copy(state, block);
    for (uint8_t round = 4; round; round--) {
        curupira2_substitute(state);
        curupira2_mix(state);
    }
    curupira2_copy(block, state);
}
