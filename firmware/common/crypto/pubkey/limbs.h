/* Unsigned integers and binary polynomials as arrays of 16-bit limbs, least significant first. */
#ifndef MB_LIMBS_H
#define MB_LIMBS_H

#include <stdbool.h>
#include <stdint.h>

typedef uint16_t mb_limb;

/* The bytes are big-endian, and `size` counts them. */
void mb_limbs_from_bytes(mb_limb *limbs, const uint8_t *bytes, uint8_t size);
void mb_limbs_to_bytes(uint8_t *bytes, const mb_limb *limbs, uint8_t size);

/* Takes the same path for all values. */
bool mb_limbs_less(const mb_limb *a, const mb_limb *b, uint8_t count);

#endif
