/* The firmware's AES is not reused here: the chip is what that code gets checked against. */
#include "telosb/aes.h"

#include <string.h>

static uint8_t sbox[256];

static uint8_t twice(uint8_t x) { return (uint8_t)(x << 1 ^ (x >> 7) * 0x1B); }

/* 3 generates the field, so the inverse of 3^i is 3^(255 - i). */
__attribute__((constructor)) static void fill_sbox(void) {
    uint8_t powers[256] = {1};
    for (int i = 1; i < 256; i++) powers[i] = powers[i - 1] ^ twice(powers[i - 1]);
    sbox[0] = 0x63;
    for (int i = 0; i < 255; i++) {
        unsigned x = powers[255 - i], spread = x ^ x << 1 ^ x << 2 ^ x << 3 ^ x << 4;
        sbox[powers[i]] = (uint8_t)(spread ^ spread >> 8 ^ 0x63);
    }
}

static void next_round_key(uint8_t key[AES_BLOCK], uint8_t constant) {
    for (int i = 0; i < 4; i++) key[i] ^= sbox[key[12 + (i + 1) % 4]];
    key[0] ^= constant;
    for (int i = 4; i < AES_BLOCK; i++) key[i] ^= key[i - 4];
}

static void mix_column(uint8_t column[4]) {
    uint8_t old[5] = {column[0], column[1], column[2], column[3], column[0]};
    uint8_t all = old[0] ^ old[1] ^ old[2] ^ old[3];
    for (int i = 0; i < 4; i++) column[i] ^= all ^ twice(old[i] ^ old[i + 1]);
}

void aes_encrypt(const uint8_t key[AES_BLOCK], uint8_t block[AES_BLOCK]) {
    uint8_t round_key[AES_BLOCK], state[AES_BLOCK], constant = 1;
    memcpy(round_key, key, AES_BLOCK);
    for (int i = 0; i < AES_BLOCK; i++) block[i] ^= key[i];
    for (int round = 1; round <= 10; round++, constant = twice(constant)) {
        for (int i = 0; i < AES_BLOCK; i++) state[i] = sbox[block[5 * i % AES_BLOCK]];
        for (int i = 0; round < 10 && i < AES_BLOCK; i += 4) mix_column(state + i);
        next_round_key(round_key, constant);
        for (int i = 0; i < AES_BLOCK; i++) block[i] = state[i] ^ round_key[i];
    }
}
