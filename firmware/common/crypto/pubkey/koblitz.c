/* Scalar multiplication with no doublings: the Frobenius map, tau(x, y) = (x^2, y^2), takes their
 * place. */
#include "koblitz.h"

#include <string.h>

#include "koblitz_tables.h"
#include "task.h"
#include "tnaf.h"

#define add mb_gf163_add
#define multiply mb_gf163_multiply
#define square mb_gf163_square
#define tabulate mb_gf163_tabulate

#define PEER_DIGITS 4 /* 1, 3, 5, 7 */

/* López-Dahab coordinates: the point (x / z, y / z^2). */
typedef struct {
    mb_gf163 x, y, z;
} projective;

static void square_repeatedly(mb_gf163 result, const mb_gf163 a, uint8_t times) {
    mb_gf163 between;
    if (times & 1)
        square(result, a);
    else
        memcpy(result, a, sizeof between);
    for (times /= 2; times; times--) {
        square(between, result);
        square(result, between);
    }
}

/* Itoh and Tsujii: 1/a is the square of a^(2^162 - 1), built along the bits of 162. */
static void invert(mb_gf163 inverse, const mb_gf163 a) {
    mb_gf163_factor factor;
    mb_gf163 power, shifted; /* power = a^(2^ones - 1) */
    uint8_t ones = 1;
    memcpy(power, a, sizeof power);
    for (uint8_t bit = 0x40; bit; bit >>= 1) {
        square_repeatedly(shifted, power, ones);
        tabulate(&factor, power);
        multiply(power, shifted, &factor);
        ones *= 2;
        if (162 & bit) {
            square(shifted, power);
            tabulate(&factor, a);
            multiply(power, shifted, &factor);
            ones++;
        }
        mb_keep_alive();
    }
    square(inverse, power);
}

static void negate(mb_point *p) { add(p->y, p->y, p->x); }

/* p += q, where neither is infinity and their x differ: 8 products, from 5 tables. */
static void add_affine(projective *p, const mb_point *q) {
    mb_gf163_factor factor;
    mb_gf163 a, b, c, t;
    square(t, p->z);
    tabulate(&factor, t);
    multiply(a, q->y, &factor);
    add(a, a, p->y); /* A = y2 Z1^2 + Y1 */
    tabulate(&factor, p->z);
    multiply(b, q->x, &factor);
    add(b, b, p->x);         /* B = x2 Z1 + X1 */
    multiply(c, b, &factor); /* C = B Z1 */
    square(p->z, c);         /* Z3 = C^2 */

    tabulate(&factor, c);
    multiply(c, a, &factor);
    add(c, c, p->z); /* E = A C + Z3 */
    square(t, b);
    multiply(t, t, &factor);
    square(p->x, a);
    add(p->x, p->x, t);
    add(p->x, p->x, c); /* X3 = A^2 + B^2 C + E */

    tabulate(&factor, p->z);
    add(t, q->x, q->y);
    multiply(t, t, &factor);
    multiply(p->y, t, &factor);
    multiply(t, q->x, &factor);
    add(t, t, p->x);
    tabulate(&factor, c);
    multiply(t, t, &factor);
    add(p->y, p->y, t); /* Y3 = (x2 + y2) Z3^2 + (x2 Z3 + X3) E */
}

/* `odd_multiples` is in RAM; without it the base point's come from flash. */
static void look_up(mb_point *point, int8_t digit, const mb_point *odd_multiples) {
    const uint8_t index = (uint8_t)(digit < 0 ? -digit : digit) / 2;
    if (odd_multiples)
        *point = odd_multiples[index];
    else
        mb_flash_copy(point, &base_multiples[index], sizeof *point);
    if (digit < 0) negate(point);
}

/* Horner's rule. No addition meets an equal or opposite point: that would take a multiple of delta
 * near a partial sum, and the reduced scalar lies well inside the cell around zero. */
static void evaluate(projective *result, const mb_limb *scalar, const mb_tnaf_window *window,
                     const mb_point *odd_multiples) {
    int8_t digits[MB_TNAF_MAX_DIGITS];
    uint8_t left = mb_tnaf_expand(digits, scalar, window) - 1;
    projective spare; /* squaring cannot work in place, so the sum alternates, ending in `result` */
    // cppcheck-suppress uninitvar ; only its address is taken
    projective *sum = left & 1 ? &spare : result;
    mb_point term;
    look_up(&term, digits[left], odd_multiples);
    memcpy(sum->x, term.x, sizeof sum->x);
    memcpy(sum->y, term.y, sizeof sum->y);
    memset(sum->z, 0, sizeof sum->z);
    sum->z[0] = 1;
    while (left--) {
        const projective *before = sum;
        sum = left & 1 ? &spare : result;
        square(sum->x, before->x);
        square(sum->y, before->y);
        square(sum->z, before->z);
        if (!digits[left]) continue;
        look_up(&term, digits[left], odd_multiples);
        add_affine(sum, &term);
        mb_keep_alive();
    }
}

/* `y` may be null. */
static void to_affine(mb_gf163 x, mb_gf163 y, const projective *p) {
    mb_gf163_factor factor;
    invert(x, p->z);
    tabulate(&factor, x);
    multiply(x, p->x, &factor);
    if (!y) return;
    multiply(y, p->y, &factor);
    multiply(y, y, &factor);
}

void mb_koblitz_multiply_base(mb_point *product, const mb_limb *scalar) {
    projective sum;
    evaluate(&sum, scalar, &base_window, NULL);
    to_affine(product->x, product->y, &sum);
}

/* sum = p + q, given 1 / (p.x + q.x). */
static void add_by_slope(mb_point *sum, const mb_point *p, const mb_point *q,
                         const mb_gf163 inverse) {
    mb_gf163_factor factor;
    mb_gf163 slope;
    tabulate(&factor, inverse);
    add(slope, p->y, q->y);
    multiply(slope, slope, &factor);
    square(sum->x, slope);
    add(sum->x, sum->x, slope);
    add(sum->x, sum->x, p->x);
    add(sum->x, sum->x, q->x);
    sum->x[0] ^= 1;
    tabulate(&factor, slope);
    add(sum->y, sum->x, p->x);
    multiply(sum->y, sum->y, &factor);
    add(sum->y, sum->y, sum->x);
    add(sum->y, sum->y, p->y);
}

/* 1 / (x + x^4) and 1 / (x + x^2) from one inversion, as x + x^4 = (x + x^2)(x + x^2 + 1). */
static void invert_differences(mb_gf163 far, mb_gf163 near, const mb_gf163 x) {
    mb_gf163_factor factor;
    square(near, x);
    add(near, near, x);
    square(far, near);
    add(far, far, near);
    invert(far, far);
    near[0] ^= 1;
    tabulate(&factor, far);
    multiply(near, near, &factor);
}

/* The digits 3, 5 and 7 stand for tau^2 - 1, tau - 1 and tau + 1. */
static void tabulate_point(mb_point *odd_multiples, const mb_point *point) {
    mb_point once, twice, opposite = *point;
    mb_gf163 far, near;
    invert_differences(far, near, point->x);
    negate(&opposite);
    square(once.x, point->x);
    square(once.y, point->y);
    square(twice.x, once.x);
    square(twice.y, once.y);
    odd_multiples[0] = *point;
    add_by_slope(&odd_multiples[1], &twice, &opposite, far);
    add_by_slope(&odd_multiples[2], &once, &opposite, near);
    add_by_slope(&odd_multiples[3], &once, point, near);
}

void mb_koblitz_multiply(mb_gf163 product_x, const mb_limb *scalar, const mb_point *point) {
    mb_point odd_multiples[PEER_DIGITS];
    projective sum;
    tabulate_point(odd_multiples, point);
    evaluate(&sum, scalar, &peer_window, odd_multiples);
    to_affine(product_x, NULL, &sum);
}

/* The cofactor is 2, so a point has order n just when it is a double, and it is a double just when
 * x has the trace of the curve's a, which is 1. In this field the trace is bit 0 plus bit 157. */
bool mb_koblitz_is_valid(const mb_point *point) {
    mb_gf163_factor factor;
    mb_gf163 left, right;
    if ((point->x[MB_GF163_LIMBS - 1] | point->y[MB_GF163_LIMBS - 1]) >> 163 % 16) return false;
    if (!((point->x[0] ^ point->x[157 / 16] >> 157 % 16) & 1)) return false;
    square(right, point->x);
    add(right, right, point->x);
    add(right, right, point->y);
    tabulate(&factor, point->x);
    multiply(right, right, &factor);
    right[0] ^= 1; /* x^3 + x^2 + xy + 1 */
    square(left, point->y);
    return memcmp(left, right, sizeof left) == 0;
}
