/* Ten rounds of a table cipher on 16 bytes, and a 160 x 160-bit multiplication. */
#define ROUNDS 4000
#include "workload.h"

static uint8_t box[256], block[16], key[16], factor[20], product[40];

static __attribute__((noinline)) void encrypt(void) {
    for (uint8_t round = 0; round < 10; round++) {
        uint8_t mixed[16];
        for (uint8_t i = 0; i < 16; i++) mixed[i] = box[block[5 * i & 15] ^ key[i]];
        for (uint8_t i = 0; i < 16; i++)
            block[i] = mixed[i] ^ (mixed[(i + 1) & 15] << 1) ^ (mixed[i] & 0x80 ? 0x1B : round);
    }
}

static __attribute__((noinline)) void multiply(const uint8_t *a, const uint8_t *b) {
    memset(product, 0, sizeof product);
    for (uint8_t i = 0; i < 20; i++) {
        uint16_t carry = 0;
        for (uint8_t j = 0; j < 20; j++) {
            carry += product[i + j] + (uint16_t)a[i] * b[j];
            product[i + j] = carry;
            carry >>= 8;
        }
        product[i + 20] = carry;
    }
}

static void step(void) {
    if (!checksum)
        for (uint16_t i = 0; i < 256; i++) key[i & 15] = box[i] = noise();
    encrypt();
    memcpy(factor, block, sizeof block);
    multiply(factor, box);
    checksum += product[19] + 1;
}
