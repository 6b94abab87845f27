#include "marvin_sum.h"
#include "curupira2_layers.h"
#include "permutation.h"

/* The binary digits of the number of bits cut from the tag, then a one, from the top bit down. */
static uint8_t truncation_mark(uint8_t tag_size) {
    uint8_t mark = (uint8_t)((MB_BLOCK_BYTES - tag_size) << 4 | 1);
    while (!(mark & 0x80)) mark <<= 1;
    return mark;
}

void marvin_sum(uint8_t *sum, const uint8_t *seed, const uint8_t *data, uint16_t size,
                uint8_t tag_size) {
    mb_block offset, term;
    memcpy(offset, seed, sizeof offset);
    memcpy(sum, seed, MB_BLOCK_BYTES);
    sum[0] ^= truncation_mark(tag_size);
    sum[MB_BLOCK_BYTES - 3] ^= (uint8_t)(size >> 13);
    sum[MB_BLOCK_BYTES - 2] ^= (uint8_t)(size >> 5);
    sum[MB_BLOCK_BYTES - 1] ^= (uint8_t)(size << 3);
    for (uint16_t done = 0; done < size; done += MB_BLOCK_BYTES) {
        curupira2_step(offset);
        memcpy(term, offset, sizeof term);
        mb_xor(term, data + done, mb_piece(size - done));
        mb_permute(term);
        mb_xor_block(sum, term);
    }
}
