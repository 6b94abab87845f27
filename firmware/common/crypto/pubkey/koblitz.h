/* Points of sect163k1 (SEC 2; K-163 in FIPS 186-4): y^2 + xy = x^3 + x^2 + 1 over GF(2^163). */
#ifndef MB_KOBLITZ_H
#define MB_KOBLITZ_H

#include "gf163.h"

typedef struct {
    mb_gf163 x, y;
} mb_point;

/* Whether the point is on the curve and has the base point's order, n. */
bool mb_koblitz_is_valid(const mb_point *point);

/* The scalar is in 1..n-1 and the point is valid. The time taken depends on the scalar. */
void mb_koblitz_multiply_base(mb_point *product, const mb_limb *scalar);
void mb_koblitz_multiply(mb_gf163 product_x, const mb_limb *scalar, const mb_point *point);

#endif
