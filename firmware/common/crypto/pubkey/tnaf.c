#include "tnaf.h"

#include <string.h>

#include "tnaf_constants.h"

/* r + s tau, in two's complement. */
typedef struct {
    mb_limb r[HALF_LIMBS], s[HALF_LIMBS];
} element;

/* sum += a * factor over `count` limbs; returns the carry. */
static mb_limb add_product(mb_limb *sum, const mb_limb *a, mb_limb factor, uint8_t count) {
    mb_limb carry = 0;
    do {
        const uint32_t total = (uint32_t)*a++ * factor + *sum + carry;
        *sum++ = (mb_limb)total;
        carry = (mb_limb)(total >> 16);
    } while (--count);
    return carry;
}

/* quotient = scalar * ratio / 2^176, rounded. */
static void divide(mb_limb *quotient, const mb_limb *scalar, const mb_limb *ratio) {
    mb_limb product[MB_SCALAR_LIMBS + HALF_LIMBS];
    memset(product, 0, sizeof product);
    product[MB_SCALAR_LIMBS - 1] = 0x8000;
    for (uint8_t i = 0; i < HALF_LIMBS; i++)
        product[MB_SCALAR_LIMBS + i] = add_product(product + i, scalar, ratio[i], MB_SCALAR_LIMBS);
    memcpy(quotient, product + MB_SCALAR_LIMBS, HALF_LIMBS * sizeof(mb_limb));
}

/* The scalar less the nearest multiple of delta = (tau^163 - 1) / (tau - 1). What is left is small,
 * so the low limbs of each product suffice. */
static void reduce(element *rest, const mb_limb *scalar) {
    memcpy(rest->r, scalar, sizeof rest->r);
    memset(rest->s, 0, sizeof rest->s);
    for (uint8_t axis = 0; axis < 2; axis++) {
        lattice_step step;
        mb_limb quotient[HALF_LIMBS];
        mb_flash_copy(&step, &lattice_steps[axis], sizeof step);
        divide(quotient, scalar, step.ratio);
        for (uint8_t i = 0; i < HALF_LIMBS; i++) {
            add_product(rest->r + i, step.r, quotient[i], HALF_LIMBS - i);
            add_product(rest->s + i, step.s, quotient[i], HALF_LIMBS - i);
        }
    }
}

/* The carry or borrow seldom goes past the first limb. */
static void add_small(mb_limb *sum, int8_t value) {
    const mb_limb before = sum[0];
    sum[0] += (mb_limb)value;
    if (value > 0 && sum[0] < before)
        for (uint8_t i = 1; i < HALF_LIMBS && ++sum[i] == 0;) i++;
    if (value < 0 && sum[0] > before)
        for (uint8_t i = 1; i < HALF_LIMBS && sum[i]-- == 0;) i++;
}

/* Subtracts the digit that makes the element divisible by tau^width. */
static int8_t take_digit(element *rest, const mb_tnaf_window *window) {
    const uint8_t residue = (rest->r[0] + rest->s[0] * window->tau) & (window->modulus - 1);
    const bool negative = residue > window->modulus / 2;
    const int8_t magnitude = (int8_t)(negative ? window->modulus - residue : residue);
    int8_t value[2];
    mb_flash_copy(value, window->values[magnitude / 2], sizeof value);
    add_small(rest->r, negative ? value[0] : -value[0]);
    add_small(rest->s, negative ? value[1] : -value[1]);
    return negative ? -magnitude : magnitude;
}

/* (r + s tau) / tau = (s + r/2) - (r/2) tau, for even r. Returns whether anything is left. */
static bool divide_by_tau(element *rest) {
    mb_limb any_bits = 0, *r = rest->r;
    uint8_t carry = 0, borrow = 0;
    for (uint8_t left = HALF_LIMBS; left--; r++) {
        mb_limb half = *r >> 1, *s = rest->s + (r - rest->r);
        if (left ? r[1] & 1 : *r & 0x8000) half |= 0x8000;
        const uint32_t sum = (uint32_t)*s + half + carry;
        carry = (uint8_t)(sum >> 16);
        *r = (mb_limb)sum;
        *s = (mb_limb)(0 - half - borrow);
        if (half) borrow = 1;
        any_bits |= *r;
    }
    return any_bits || borrow;
}

uint8_t mb_tnaf_expand(int8_t *digits, const mb_limb *scalar, const mb_tnaf_window *window) {
    element rest;
    uint8_t count = 0;
    reduce(&rest, scalar);
    do digits[count++] = rest.r[0] & 1 ? take_digit(&rest, window) : 0;
    while (divide_by_tau(&rest));
    return count;
}
