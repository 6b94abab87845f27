#include "gf163.h"

#include <string.h>

#include "../portable.h"

/* Elements are worked on in the CPU's own word, which halves the time on the AVR. */
#ifdef __AVR__
typedef uint8_t word;
#define WORD_BITS 8
#define EACH_WORD(step) MB_EACH_16(step, 0), MB_EACH_4(step, 16), step(20)
#else
typedef uint16_t word;
#define WORD_BITS 16
#define EACH_WORD(step) MB_EACH_8(step, 0), step(8), step(9), step(10)
#endif

#define WORDS (160 / WORD_BITS + 1) /* the last has 3 bits */
#define WIDE_WORDS (2 * WORDS - 1)

void mb_gf163_add(mb_gf163 sum, const mb_gf163 a, const mb_gf163 b) {
    for (uint8_t left = MB_GF163_LIMBS; left; left--) *sum++ = *a++ ^ *b++;
}

void mb_gf163_tabulate(mb_gf163_factor *factor, const mb_gf163 b) {
    // cppcheck-suppress ctuuninitvar ; only its address is taken
    mb_gf163 *multiple = factor->multiple;
    memset(multiple[0], 0, sizeof(mb_gf163));
    memcpy(multiple[1], b, sizeof(mb_gf163));
    for (uint8_t u = 2; u < 16; u += 2) {
        const mb_limb *half = multiple[u / 2];
        mb_limb *even = multiple[u], carry = 0;
        for (uint8_t left = MB_GF163_LIMBS; left; left--) {
            const mb_limb limb = *half++;
            *even++ = (mb_limb)(limb << 1) | carry;
            carry = limb >> 15;
        }
        mb_gf163_add(multiple[u + 1], multiple[u], b);
    }
}

/* With w = WORD_BITS, the first word past an element is worth x^(w-3) + x^w + x^(w+3) + x^(w+4). */
static void reduce(mb_gf163 result, const word *wide) {
    word *out = (word *)result, next = 0, after_next = 0;
    for (uint8_t left = WORDS - 1; left; left--, wide++) {
        const word high = wide[WORDS], with_double = high ^ (word)(high << 1);
        const word with_half = high ^ high >> 1;
        *out++ = *wide ^ next ^ (word)(high << (WORD_BITS - 3));
        next = after_next ^ (word)(high >> 3) ^ high ^ (word)(with_double << 3);
        after_next = with_half >> (WORD_BITS - 4);
    }
    const mb_limb top = (word)(*wide ^ next) | (WORD_BITS == 8 ? after_next << 8 : 0);
    const mb_limb excess = top >> 3, with_double = excess ^ excess << 1;
    result[MB_GF163_LIMBS - 1] = top & 7;
    result[0] ^= excess ^ (top & ~7u) ^ (mb_limb)(with_double << 6);
    result[1] ^= with_double >> 10;
}

static void shift_nibble(word *wide) {
    word carry = 0;
    for (uint8_t left = WIDE_WORDS; left; left--) {
        const word before = *wide;
        *wide++ = (word)(before << 4) | carry;
        carry = before >> (WORD_BITS - 4);
    }
}

static void add_row(word *sum, const mb_gf163 multiple) {
    const word *row = (const word *)multiple;
#ifdef __AVR__
    __asm__("" : "+b"(sum), "+b"(row)); /* no code: keeps both out of X, which has no offsets */
#endif
#define ADD_WORD(i) sum[i] ^= row[i]
    EACH_WORD(ADD_WORD);
}

void mb_gf163_multiply(mb_gf163 product, const mb_gf163 a, const mb_gf163_factor *factor) {
    word wide[WIDE_WORDS], rest[WORDS];
    memset(wide, 0, sizeof wide);
    memcpy(rest, a, sizeof rest);
    for (uint8_t pass = 0; pass < WORD_BITS / 4; pass++) {
        if (pass) shift_nibble(wide);
        for (uint8_t i = 0; i < WORDS - 1; i++) {
            const uint8_t nibble = rest[i] >> (WORD_BITS - 4);
            rest[i] <<= 4;
            add_row(wide + i, factor->multiple[nibble]);
        }
    }
    add_row(wide + WORDS - 1, factor->multiple[rest[WORDS - 1]]);
    reduce(product, wide);
}

/* A nibble with a zero after each bit, which is its square. */
static const uint8_t nibble_squares[16] MB_FLASH = {0x00, 0x01, 0x04, 0x05, 0x10, 0x11, 0x14, 0x15,
                                                    0x40, 0x41, 0x44, 0x45, 0x50, 0x51, 0x54, 0x55};

void mb_gf163_square(mb_gf163 square, const mb_gf163 a) {
    word wide[2 * WORDS];
    const uint8_t *in = (const uint8_t *)a;
    uint8_t *out = (uint8_t *)wide;
    for (uint8_t left = MB_GF163_BYTES; left; left--) {
        const uint8_t byte = *in++;
        *out++ = MB_LOOKUP(nibble_squares, byte & 15);
        *out++ = MB_LOOKUP(nibble_squares, byte >> 4);
    }
    reduce(square, wide);
}
