/* Multiplication by the hash key in GCM's field (NIST SP 800-38D, 6.3).
 * On the MSP430, every argument is at an even address. */
#ifndef MB_GHASH_H
#define MB_GHASH_H

#include <stdint.h>

/* `table` has the descriptor's context_bytes. */
void ghash_init(uint8_t *table, const uint8_t *hash_key);
void ghash_multiply(const uint8_t *table, uint8_t *block);

#endif
