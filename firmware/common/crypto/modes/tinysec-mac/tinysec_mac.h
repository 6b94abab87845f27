/* The CBC-MAC that TinyOS 1.x ships. Unlike the one in the TinySec paper, it takes in one byte
 * less than a block for each cipher call, and starts from the count of whole blocks. */
#ifndef MB_TINYSEC_MAC_H
#define MB_TINYSEC_MAC_H

#include "mode_support.h"

#define TINYSEC_MAC_PIECE (MB_BLOCK_BYTES - 1)

MB_INLINE uint8_t tinysec_mac_piece(uint16_t left) {
    return left < TINYSEC_MAC_PIECE ? (uint8_t)left : TINYSEC_MAC_PIECE;
}

MB_INLINE void tinysec_mac_start(const mb_cipher *cipher, uint8_t *sum, uint16_t size) {
    memset(sum, 0, MB_BLOCK_BYTES - 1);
    sum[MB_BLOCK_BYTES - 1] = (uint8_t)(size / MB_BLOCK_BYTES);
    mb_cipher_encrypt(cipher, sum);
}

/* Follows the xor of a piece of `size` bytes into the sum. */
MB_INLINE void tinysec_mac_close_piece(const mb_cipher *cipher, uint8_t *sum, uint8_t size) {
    if (size < TINYSEC_MAC_PIECE) sum[size + 1] ^= 1; /* one byte further than one would expect */
    mb_cipher_encrypt(cipher, sum);
}

#endif
