/* Scalars in base tau, the Frobenius map of sect163k1, where tau^2 = tau - 2. After Solinas,
 * "Efficient arithmetic on Koblitz curves", 2000. */
#ifndef MB_TNAF_H
#define MB_TNAF_H

#include "limbs.h"

#define MB_SCALAR_LIMBS 11
/* A reduced scalar's norm is about 2^162 at most, and halves with each digit. From digit 163 on, an
 * odd remainder is a digit's own value, so the expansion ends within a window of there. */
#define MB_TNAF_MAX_DIGITS 172

typedef struct {
    uint8_t modulus; /* 2^width */
    uint8_t tau;     /* modulo tau^width, as an integer */
    const int8_t (
        *values)[2]; /* in flash: digit 2i + 1 stands for values[i][0] + values[i][1] tau */
} mb_tnaf_window;

/* Expands a scalar in 1..n-1, least significant digit first, and returns the number of digits. Each
 * is odd or zero, and the last is odd. The expansion equals the scalar only on points of order n.
 */
uint8_t mb_tnaf_expand(int8_t *digits, const mb_limb *scalar, const mb_tnaf_window *window);

#endif
