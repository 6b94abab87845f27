/* GF(2^163) modulo x^163 + x^7 + x^6 + x^3 + 1. Elements are always fully reduced. */
#ifndef MB_GF163_H
#define MB_GF163_H

#include "limbs.h"

#define MB_GF163_BYTES 21
#define MB_GF163_LIMBS 11

typedef mb_limb mb_gf163[MB_GF163_LIMBS];

/* An element times each polynomial of degree under 4, for López and Dahab's comb. The table costs a
 * quarter of a product, so products with a common factor share it. Each variant has its layout. */
typedef struct {
#if defined(MB_PUBKEY_ASM) && defined(__MSP430__)
    mb_limb multiple[16][16];
#else
    mb_gf163 multiple[16];
#endif
} mb_gf163_factor;

void mb_gf163_tabulate(mb_gf163_factor *factor, const mb_gf163 b);

/* In these two the result may be an operand. */
void mb_gf163_add(mb_gf163 sum, const mb_gf163 a, const mb_gf163 b);
void mb_gf163_multiply(mb_gf163 product, const mb_gf163 a, const mb_gf163_factor *factor);

/* Here it may not. */
void mb_gf163_square(mb_gf163 square, const mb_gf163 a);

#endif
