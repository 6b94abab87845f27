/* The comb method, on a table of the key's multiples by all 16 nibbles. GCM puts the lowest
 * power of x in the top bit of the first byte, so multiplying by x shifts to the right. */
#include "ghash.h"
#include "mode_support.h"

static void times_x(uint8_t *to, const uint8_t *from) {
    uint8_t overflow = (uint8_t)-(from[15] & 1);
    MB_SECRET(overflow);
    uint8_t carry = overflow & 0xE1;
    for (uint8_t i = 0; i < 16; i++) {
        to[i] = from[i] >> 1 ^ carry;
        carry = (uint8_t)(from[i] << 7);
    }
}

void ghash_init(uint8_t *table, const uint8_t *hash_key) {
    memset(table, 0, 16);
    memcpy(table + 0x80, hash_key, 16);
    for (uint8_t row = 0x40; row >= 0x10; row /= 2) times_x(table + row, table + 2 * row);
    for (uint8_t row = 0x30; row; row += 0x10) {
        uint8_t rest = row & (row - 1);
        if (rest) mb_xor_into(table + row, table + rest, table + (row ^ rest), 16);
    }
}

MB_INLINE uint8_t swap_nibbles(uint8_t byte) { return (uint8_t)(byte << 4 | byte >> 4); }

static void times_x4(uint8_t *product) {
    uint8_t carry = 0;
    for (uint8_t i = 32; i; i--) {
        uint8_t swapped = swap_nibbles(*product);
        *product++ = (swapped & 0x0F) | carry;
        carry = swapped & 0xF0;
    }
}

/* Folds the upper half down with x^128 = 1 + x + x^2 + x^7. */
static void reduce(uint8_t *product) {
    for (uint8_t *low = product + 16; low != product;) {
        uint8_t byte = (--low)[16];
        uint16_t shifted = (uint16_t)byte << 8 >> 1;
        uint16_t folded = shifted ^ shifted >> 1 ^ (uint16_t)(byte << 1);
        low[0] ^= byte ^ (uint8_t)(folded >> 8);
        low[1] ^= (uint8_t)folded;
    }
}

void ghash_multiply(const uint8_t *table, uint8_t *block) {
    uint8_t product[32];
    memset(product, 0, sizeof product);
    for (uint8_t i = 0; i < 16; i++) mb_xor_block(product + i, table + (uint8_t)(block[i] << 4));
    times_x4(product);
    for (uint8_t i = 0; i < 16; i++) mb_xor_block(product + i, table + (block[i] & 0xF0));
    reduce(product);
    memcpy(block, product, 16);
}
