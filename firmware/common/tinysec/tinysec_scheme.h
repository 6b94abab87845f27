/* What the framing asks of a scheme: tinysec_cbc.c or tinysec_aead.c. */
#ifndef MB_TINYSEC_SCHEME_H
#define MB_TINYSEC_SCHEME_H

#include "mode_support.h"
#include "tinysec.h"

#define TINYSEC_LENGTH_AT 3
#define TINYSEC_COUNTER_AT 4
#define TINYSEC_SOURCE_AT 6

#ifdef MB_IS_AEAD
#define TINYSEC_MIN_CIPHERTEXT 0
#define TINYSEC_HAS_IV(security) ((security) != TINYSEC_PLAIN)
#else
#define TINYSEC_MIN_CIPHERTEXT MB_BLOCK_BYTES
#define TINYSEC_HAS_IV(security) ((security) == TINYSEC_AE)
#endif

/* The IV is counter, source and header, filled with zeros to `size`. */
MB_INLINE void tinysec_make_iv(uint8_t *iv, uint8_t size, const uint8_t *frame) {
    memcpy(iv, frame + TINYSEC_COUNTER_AT, TINYSEC_IV_BYTES - TINYSEC_HEADER_BYTES);
    memcpy(iv + TINYSEC_IV_BYTES - TINYSEC_HEADER_BYTES, frame, TINYSEC_HEADER_BYTES);
    if (size > TINYSEC_IV_BYTES) memset(iv + TINYSEC_IV_BYTES, 0, size - TINYSEC_IV_BYTES);
}

/* Writes the body and the MAC of a frame whose header, counter and source are in place. */
void tinysec_protect(const tinysec_key *key, const tinysec_packet *packet, uint8_t *frame,
                     uint8_t frame_size);

/* One step on a protected frame, once the packet's security and size are known. */
tinysec_verdict tinysec_unprotect_step(tinysec_opener *opener, uint8_t received);

#endif
