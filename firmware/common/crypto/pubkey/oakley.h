/* Diffie-Hellman in Oakley group 1 or 2 (RFC 2409, sections 6.1 and 6.2), as MB_OAKLEY_BITS is 768
 * or 1024. Numbers are big-endian. An exponent has 1 to MB_OAKLEY_BYTES bytes, and only its length
 * steers the control flow. */
#ifndef MB_OAKLEY_H
#define MB_OAKLEY_H

#include <stdbool.h>
#include <stdint.h>

#define MB_OAKLEY_BYTES (MB_OAKLEY_BITS / 8)

/* public_value = 2^exponent mod p */
void mb_oakley_keygen(uint8_t *public_value, const uint8_t *exponent, uint8_t exponent_size);

/* Whether the value is in 2..p-2. */
bool mb_oakley_is_valid(const uint8_t *peer);

/* shared = peer^exponent mod p, unless the peer's value is invalid. */
bool mb_oakley_agree(uint8_t *shared, const uint8_t *exponent, uint8_t exponent_size,
                     const uint8_t *peer);

#endif
