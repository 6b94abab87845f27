/* XTEA (Needham and Wheeler, 1997), as an example of your own block cipher. See xtea.toml. */
#include "block_cipher.h"

#define CYCLES 32
#define DELTA 0x9E3779B9UL

/* Big-endian. An int has only 16 bits on a mote, hence the casts. */
static uint32_t load(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static void store(uint8_t *bytes, uint32_t word) {
    for (uint8_t i = 4; i--; word >>= 8) bytes[i] = (uint8_t)word;
}

static uint32_t mix(uint32_t word) { return (word << 4 ^ word >> 5) + word; }

/* The context is the key's four words. */
void mb_cipher_init(mb_cipher *cipher, const uint8_t *key) {
    uint32_t *words = (uint32_t *)cipher;
    for (uint8_t i = 0; i < 4; i++) words[i] = load(key + 4 * i);
}

void mb_cipher_encrypt(const mb_cipher *cipher, uint8_t *block) {
    const uint32_t *key = (const uint32_t *)cipher;
    uint32_t left = load(block), right = load(block + 4), sum = 0;
    for (uint8_t i = 0; i < CYCLES; i++) {
        left += mix(right) ^ (sum + key[sum & 3]);
        sum += DELTA;
        right += mix(left) ^ (sum + key[sum >> 11 & 3]);
    }
    store(block, left);
    store(block + 4, right);
}

void mb_cipher_decrypt(const mb_cipher *cipher, uint8_t *block) {
    const uint32_t *key = (const uint32_t *)cipher;
    uint32_t left = load(block), right = load(block + 4), sum = (uint32_t)(CYCLES * DELTA);
    for (uint8_t i = 0; i < CYCLES; i++) {
        right -= mix(left) ^ (sum + key[sum >> 11 & 3]);
        sum -= DELTA;
        left -= mix(right) ^ (sum + key[sum & 3]);
    }
    store(block, left);
    store(block + 4, right);
}
