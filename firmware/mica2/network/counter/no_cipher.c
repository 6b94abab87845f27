/* Takes a scheme's place in an image without TinySec. The image has no key slot, so the radio stack
 * refuses every protected frame before it gets here. */
#include "tinysec_scheme.h"

void tinysec_protect(const tinysec_key *key, const tinysec_packet *packet, uint8_t *frame,
                     uint8_t size) {}

tinysec_verdict tinysec_unprotect_step(tinysec_opener *opener, uint8_t received) {
    return TINYSEC_REJECTED;
}
