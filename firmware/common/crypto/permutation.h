/* The image's one unkeyed permutation. */
#ifndef MB_PERMUTATION_H
#define MB_PERMUTATION_H

#include <stdint.h>

/* `block` has MB_BLOCK_BYTES, at an even address on the MSP430. */
void mb_permute(uint8_t *block);

#endif
