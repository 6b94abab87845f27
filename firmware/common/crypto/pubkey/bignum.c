#include "bignum.h"

void mb_bignum_add_product(mb_limb *sum, const mb_limb *a, const mb_limb *digit, mb_limb *carry,
                           uint8_t limbs) {
    const mb_limb factor = *digit;
    mb_limb high = 0;
    do {
        uint32_t total = (uint32_t)*a++ * factor + *sum + high;
        *sum++ = (mb_limb)total;
        high = (mb_limb)(total >> 16);
    } while (--limbs);
    *carry = high;
}

mb_limb mb_bignum_add_masked(mb_limb *sum, const mb_limb *a, mb_limb mask, uint8_t limbs) {
    uint32_t total = 0;
    do {
        total += (uint32_t)*sum + (*a++ & mask);
        *sum++ = (mb_limb)total;
        total >>= 16;
    } while (--limbs);
    return (mb_limb)(0 - total);
}
