#include "limbs.h"

void mb_limbs_from_bytes(mb_limb *limbs, const uint8_t *bytes, uint8_t size) {
    for (; size >= 2; size -= 2) *limbs++ = (mb_limb)bytes[size - 2] << 8 | bytes[size - 1];
    if (size) *limbs = bytes[0];
}

void mb_limbs_to_bytes(uint8_t *bytes, const mb_limb *limbs, uint8_t size) {
    for (; size >= 2; size -= 2, limbs++) {
        bytes[size - 1] = (uint8_t)*limbs;
        bytes[size - 2] = (uint8_t)(*limbs >> 8);
    }
    if (size) bytes[0] = (uint8_t)*limbs;
}

bool mb_limbs_less(const mb_limb *a, const mb_limb *b, uint8_t count) {
    mb_limb borrow = 0;
    while (count--) borrow = (mb_limb)(((uint32_t)*a++ - *b++ - borrow) >> 16) & 1;
    return borrow;
}
