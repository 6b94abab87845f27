/* GMAC (NIST SP 800-38D) is GCM with the whole message as its header. */
#include "crypto_mode.h"

void mb_mac_tag(const mb_key *key, const mb_message *message) {
    mb_message as_header = *message;
    as_header.header = message->input;
    as_header.header_size = message->size;
    as_header.size = 0;
    mb_aead_encrypt(key, &as_header);
}
