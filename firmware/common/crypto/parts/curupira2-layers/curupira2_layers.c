#include "curupira2_layers.h"
#include "curupira2_table.h"

const uint8_t curupira2_sbox[256] MB_FLASH = {CURUPIRA2_SBOX};

void curupira2_step(uint8_t *block) {
    uint8_t top = block[0];
#define MOVE_UP(i) block[i] = block[i + 1]
    MB_EACH_8(MOVE_UP, 0), MOVE_UP(8);
    block[9] = block[10] ^ top ^ (uint8_t)(top ^ top >> 2) >> 3;
    block[10] = block[11] ^ (uint8_t)((uint8_t)(top ^ top << 2) << 3);
    block[11] = top;
}
