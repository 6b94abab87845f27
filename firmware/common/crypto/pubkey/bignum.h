/* The inner loops of long arithmetic. */
#ifndef MB_BIGNUM_H
#define MB_BIGNUM_H

#include "limbs.h"

/* A digit is the factor that one pass over a number multiplies by. */
#if defined(MB_PUBKEY_ASM) && defined(__AVR__)
#define MB_DIGIT_LIMBS 4
#else
#define MB_DIGIT_LIMBS 1
#endif

/* sum += a * digit, over 1 to 64 limbs in whole digits. The digit that overflows goes to `carry`,
 * which may be `digit` itself. */
void mb_bignum_add_product(mb_limb *sum, const mb_limb *a, const mb_limb *digit, mb_limb *carry,
                           uint8_t limbs);

/* sum += a & mask, over a multiple of 4 limbs. Returns the carry as a mask: 0 or 0xffff. */
mb_limb mb_bignum_add_masked(mb_limb *sum, const mb_limb *a, mb_limb mask, uint8_t limbs);

#endif
