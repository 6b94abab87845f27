/* AES-128 (FIPS 197), a byte at a time. The context is the eleven round keys. */
#include <string.h>

#include "aes128_tables.h"
#include "block_cipher.h"
#include "portable.h"

#define ROUNDS 10
_Static_assert(MB_CIPHER_BYTES == 16 * (ROUNDS + 1), "context size");

static const uint8_t sbox[256] MB_FLASH = {AES_SBOX};
static const uint8_t inverse_sbox[256] MB_FLASH = {AES_INVERSE_SBOX};

MB_INLINE uint8_t times_x(uint8_t value) { return mb_times_x(value, 0x1B); }

void mb_cipher_init(mb_cipher *cipher, const uint8_t *key) {
    uint8_t *last = memcpy(cipher->bytes, key, 16);
    uint8_t constant = 1;
    for (uint8_t round = ROUNDS; round; round--, last += 16) {
        last[16] = last[0] ^ MB_LOOKUP(sbox, last[13]) ^ constant;
        last[17] = last[1] ^ MB_LOOKUP(sbox, last[14]);
        last[18] = last[2] ^ MB_LOOKUP(sbox, last[15]);
        last[19] = last[3] ^ MB_LOOKUP(sbox, last[12]);
#define EXTEND(i) last[16 + i] = last[i] ^ last[12 + i]
        MB_EACH_12(EXTEND, 4);
        constant = times_x(constant);
    }
}

/* Substitutes the bytes of one row, and moves each `shift` columns to the left. */
MB_INLINE void substitute_row(uint8_t *row, const uint8_t *box, uint8_t shift) {
    uint8_t a = row[4 * shift], b = row[4 * ((shift + 1) & 3)];
    uint8_t c = row[4 * ((shift + 2) & 3)], d = row[4 * ((shift + 3) & 3)];
    row[0] = MB_LOOKUP(box, a), row[4] = MB_LOOKUP(box, b);
    row[8] = MB_LOOKUP(box, c), row[12] = MB_LOOKUP(box, d);
    MB_SETTLE(row);
}

MB_INLINE void mix_column(uint8_t *column) {
    uint8_t first = column[0];
    uint8_t all = column[0] ^ column[1] ^ column[2] ^ column[3];
    column[0] ^= all ^ times_x(column[0] ^ column[1]);
    column[1] ^= all ^ times_x(column[1] ^ column[2]);
    column[2] ^= all ^ times_x(column[2] ^ column[3]);
    column[3] ^= all ^ times_x(column[3] ^ first);
    MB_SETTLE(column);
}

/* InvMixColumns is MixColumns after a multiplication by 4x^2 + 5. */
MB_INLINE void unmix_column(uint8_t *column) {
    uint8_t even = times_x(times_x(column[0] ^ column[2]));
    uint8_t odd = times_x(times_x(column[1] ^ column[3]));
    column[0] ^= even, column[1] ^= odd, column[2] ^= even, column[3] ^= odd;
    mix_column(column);
}

void mb_cipher_encrypt(const mb_cipher *cipher, uint8_t *block) {
    mb_block state;
    const uint8_t *key = cipher->bytes;
    mb_copy_state(state, block, 16);
    for (uint8_t left = ROUNDS;; key += 16) {
        mb_add_round_key(state, key, 16);
        if (left-- == 0) break;
#define SUBSTITUTE(row) substitute_row(state + row, sbox, row)
        MB_EACH_4(SUBSTITUTE, 0);
#define MIX(column) mix_column(state + 4 * (column))
        if (left) MB_EACH_4(MIX, 0);
    }
    mb_copy_state(block, state, 16);
}

void mb_cipher_decrypt(const mb_cipher *cipher, uint8_t *block) {
    mb_block state;
    const uint8_t *key = cipher->bytes + 16 * ROUNDS;
    mb_copy_state(state, block, 16);
    for (uint8_t round = ROUNDS;; round--, key -= 16) {
        mb_add_round_key(state, key, 16);
        if (round == 0) break;
#define UNMIX(column) unmix_column(state + 4 * (column))
        if (round != ROUNDS) MB_EACH_4(UNMIX, 0);
#define UNSUBSTITUTE(row) substitute_row(state + row, inverse_sbox, (4 - (row)) & 3)
        MB_EACH_4(UNSUBSTITUTE, 0);
    }
    mb_copy_state(block, state, 16);
}
