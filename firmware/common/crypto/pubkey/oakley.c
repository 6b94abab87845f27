/* Montgomery arithmetic with R = 2^MB_OAKLEY_BITS. Residues stay below R, not always below p. */
#include "oakley.h"

#include <string.h>

#include "bignum.h"
#include "oakley_groups.h"
#include "task.h"

#define LIMBS (MB_OAKLEY_BITS / 16)
#define LOW_ONES 4 /* limbs: the low 64 bits of p are all ones */
#define WINDOW_BITS 3

typedef mb_limb residue[LIMBS];

typedef struct {
    mb_limb product[2 * LIMBS];
    mb_limb prime_top[LIMBS - LOW_ONES]; /* (p + 1) / 2^64 */
    residue one;                         /* R - p: both Montgomery's 1 and what a carry is worth */
} workspace;

static void start(workspace *work) {
    mb_flash_copy(work->one, prime, sizeof prime);
    memcpy(work->prime_top, work->one + LOW_ONES, sizeof work->prime_top);
    work->prime_top[0]++;
    for (uint8_t i = 0; i < LIMBS; i++) work->one[i] = (mb_limb)~work->one[i];
    work->one[0]++;
}

/* result = product / R mod p. As p is -1 modulo 2^64, the multiple of p that clears a digit is that
 * digit itself. Each pass leaves its carry in the digit that it cleared. */
static void reduce(workspace *work, residue result) {
    mb_limb *high = work->product + LIMBS;
    mb_keep_alive();
    for (mb_limb *digit = work->product; digit < high; digit += MB_DIGIT_LIMBS)
        mb_bignum_add_product(digit + LOW_ONES, work->prime_top, digit, digit, LIMBS - LOW_ONES);
    mb_limb carry = mb_bignum_add_masked(high, work->product, 0xffff, LIMBS);
    mb_bignum_add_masked(high, work->one, carry, LIMBS);
    memcpy(result, high, sizeof(residue));
    mb_keep_alive();
}

static void multiply(workspace *work, residue result, const residue a, const residue b) {
    mb_limb *product = work->product;
    memset(product, 0, sizeof(residue));
    for (uint8_t i = 0; i < LIMBS; i += MB_DIGIT_LIMBS)
        mb_bignum_add_product(product + i, a, b + i, product + i + LIMBS, LIMBS);
    reduce(work, result);
}

/* Products of two different digits come twice, so they are formed once and doubled. */
static void square(workspace *work, residue a) {
    mb_limb *product = work->product;
    mb_limb diagonal[2 * LIMBS];
    memset(product, 0, sizeof(residue));
    memset(product + 2 * LIMBS - MB_DIGIT_LIMBS, 0, MB_DIGIT_LIMBS * sizeof(mb_limb));
    for (uint8_t i = 0; i < LIMBS; i += MB_DIGIT_LIMBS) {
        const uint8_t next = i + MB_DIGIT_LIMBS;
        memset(diagonal + 2 * i, 0, MB_DIGIT_LIMBS * sizeof(mb_limb));
        mb_bignum_add_product(diagonal + 2 * i, a + i, a + i, diagonal + i + next, MB_DIGIT_LIMBS);
        if (next == LIMBS) break;
        mb_bignum_add_product(product + i + next, a + next, a + i, product + i + LIMBS,
                              LIMBS - next);
    }
    mb_bignum_add_masked(product, product, 0xffff, 2 * LIMBS);
    mb_bignum_add_masked(product, diagonal, 0xffff, 2 * LIMBS);
    reduce(work, a);
}

/* A residue just under R carries a second time. */
static void double_masked(const workspace *work, residue a, mb_limb mask) {
    mb_limb carry = mb_bignum_add_masked(a, a, mask, LIMBS);
    carry = mb_bignum_add_masked(a, work->one, carry, LIMBS);
    mb_bignum_add_masked(a, work->one, carry, LIMBS);
}

/* Reducing a residue alone gives at most p, and p only for a multiple of p. */
static void write_value(workspace *work, uint8_t *bytes, residue a) {
    memcpy(work->product, a, sizeof(residue));
    memset(work->product + LIMBS, 0, sizeof(residue));
    reduce(work, a);
    mb_limbs_to_bytes(bytes, a, MB_OAKLEY_BYTES);
}

static uint8_t exponent_bit(const uint8_t *exponent, uint16_t from_top) {
    return exponent[from_top / 8] >> (7 - from_top % 8) & 1;
}

void mb_oakley_keygen(uint8_t *public_value, const uint8_t *exponent, uint8_t exponent_size) {
    workspace work;
    residue power;
    start(&work);
    memcpy(power, work.one, sizeof power);
    for (uint16_t bit = 0; bit < 8u * exponent_size; bit++) {
        if (bit) square(&work, power);
        double_masked(&work, power, (mb_limb)(0 - exponent_bit(exponent, bit)));
    }
    write_value(&work, public_value, power);
}

bool mb_oakley_is_valid(const uint8_t *peer) {
    residue value, limit;
    mb_limbs_from_bytes(value, peer, MB_OAKLEY_BYTES);
    mb_flash_copy(limit, prime, sizeof limit);
    limit[0]--;
    if (!mb_limbs_less(value, limit, LIMBS)) return false;
    memset(limit, 0, sizeof limit);
    limit[0] = 2;
    return !mb_limbs_less(value, limit, LIMBS);
}

static void tabulate_powers(workspace *work, residue *powers, const uint8_t *base) {
    mb_limbs_from_bytes(powers[1], base, MB_OAKLEY_BYTES);
    mb_flash_copy(powers[0], r_squared, sizeof r_squared);
    multiply(work, powers[1], powers[1], powers[0]);
    memcpy(powers[0], work->one, sizeof(residue));
    for (uint8_t i = 2; i < 1 << WINDOW_BITS; i += 2) {
        memcpy(powers[i], powers[i / 2], sizeof(residue));
        square(work, powers[i]);
        multiply(work, powers[i + 1], powers[i], powers[1]);
    }
}

static uint8_t exponent_window(const uint8_t *exponent, uint16_t from_top, uint8_t width) {
    uint8_t window = 0;
    while (width--) window = (uint8_t)(window << 1 | exponent_bit(exponent, from_top++));
    return window;
}

bool mb_oakley_agree(uint8_t *shared, const uint8_t *exponent, uint8_t exponent_size,
                     const uint8_t *peer) {
    workspace work;
    residue power, powers[1 << WINDOW_BITS];
    if (!mb_oakley_is_valid(peer)) return false;
    start(&work);
    tabulate_powers(&work, powers, peer);
    const uint16_t bits = 8u * exponent_size;
    const uint8_t first_width = (bits - 1) % WINDOW_BITS + 1;
    memcpy(power, powers[exponent_window(exponent, 0, first_width)], sizeof power);
    for (uint16_t bit = first_width; bit < bits; bit += WINDOW_BITS) {
        for (uint8_t i = 0; i < WINDOW_BITS; i++) square(&work, power);
        multiply(&work, power, power, powers[exponent_window(exponent, bit, WINDOW_BITS)]);
    }
    write_value(&work, shared, power);
    return true;
}
