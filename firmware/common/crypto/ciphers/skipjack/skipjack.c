/* Skipjack (NIST, Skipjack and KEA algorithm specifications, version 2.0, 1998). */
#include <string.h>

#include "block_cipher.h"
#include "portable.h"
#include "skipjack_table.h"

/* The context is the key and its first two bytes again: no round's four bytes wrap around. */
_Static_assert(MB_CIPHER_BYTES == MB_KEY_BYTES + 2, "context size");

static const uint8_t f_table[256] MB_FLASH = {SKIPJACK_F};

typedef struct {
    uint8_t high, low;
} word;

typedef struct {
    const uint8_t *key; /* this round's four bytes */
    const uint8_t *first;
    uint8_t number;
} round_state;

void mb_cipher_init(mb_cipher *cipher, const uint8_t *key) {
    memcpy(cipher->bytes, key, MB_KEY_BYTES);
    memcpy(cipher->bytes + MB_KEY_BYTES, key, 2);
}

MB_INLINE void permute(round_state *round, word *w) {
    w->high ^= MB_LOOKUP(f_table, w->low ^ round->key[0]);
    w->low ^= MB_LOOKUP(f_table, w->high ^ round->key[1]);
    w->high ^= MB_LOOKUP(f_table, w->low ^ round->key[2]);
    w->low ^= MB_LOOKUP(f_table, w->high ^ round->key[3]);
    round->key += round->key >= round->first + 6 ? -6 : 4;
    MB_END_STEP(round->key, w->high, w->low);
}

MB_INLINE void unpermute(round_state *round, word *w) {
    w->low ^= MB_LOOKUP(f_table, w->high ^ round->key[3]);
    w->high ^= MB_LOOKUP(f_table, w->low ^ round->key[2]);
    w->low ^= MB_LOOKUP(f_table, w->high ^ round->key[1]);
    w->high ^= MB_LOOKUP(f_table, w->low ^ round->key[0]);
    round->key += round->key < round->first + 4 ? 6 : -4;
    MB_END_STEP(round->key, w->high, w->low);
}

MB_INLINE void mix(word *to, const word *from, uint8_t number) {
    to->high ^= from->high;
    to->low ^= from->low ^ number;
}

/* The words stay where they are, and take each other's roles in turn. */
MB_INLINE void rule_a(round_state *round, word *w1, word *w4) {
    permute(round, w1);
    mix(w4, w1, ++round->number);
}

MB_INLINE void rule_b(round_state *round, word *w1, word *w2) {
    mix(w2, w1, ++round->number);
    permute(round, w1);
}

MB_INLINE void undo_a(round_state *round, word *w1, word *w4) {
    mix(w4, w1, round->number--);
    unpermute(round, w1);
}

MB_INLINE void undo_b(round_state *round, word *w1, word *w2) {
    unpermute(round, w1);
    mix(w2, w1, round->number--);
}

MB_INLINE word load(const uint8_t *bytes) { return (word){bytes[0], bytes[1]}; }

MB_INLINE void store(uint8_t *block, word a, word b, word c, word d) {
    block[0] = a.high, block[1] = a.low, block[2] = b.high, block[3] = b.low;
    block[4] = c.high, block[5] = c.low, block[6] = d.high, block[7] = d.low;
}

void mb_cipher_encrypt(const mb_cipher *cipher, uint8_t *block) {
    word a = load(block), b = load(block + 2), c = load(block + 4), d = load(block + 6);
    round_state round = {cipher->bytes, cipher->bytes, 0};
    do {
        if (round.number & 8) {
            rule_b(&round, &a, &b), rule_b(&round, &d, &a);
            rule_b(&round, &c, &d), rule_b(&round, &b, &c);
        } else {
            rule_a(&round, &a, &d), rule_a(&round, &d, &c);
            rule_a(&round, &c, &b), rule_a(&round, &b, &a);
        }
    } while (round.number != 32);
    store(block, a, b, c, d);
}

void mb_cipher_decrypt(const mb_cipher *cipher, uint8_t *block) {
    word a = load(block), b = load(block + 2), c = load(block + 4), d = load(block + 6);
    round_state round = {cipher->bytes + 4 * 31 % MB_KEY_BYTES, cipher->bytes, 32};
    do {
        if ((round.number - 1) & 8) {
            undo_b(&round, &b, &c), undo_b(&round, &c, &d);
            undo_b(&round, &d, &a), undo_b(&round, &a, &b);
        } else {
            undo_a(&round, &b, &a), undo_a(&round, &c, &b);
            undo_a(&round, &d, &c), undo_a(&round, &a, &d);
        }
    } while (round.number != 0);
    store(block, a, b, c, d);
}
