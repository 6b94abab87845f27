/* CBC-MAC with zero padding (ISO/IEC 9797-1, algorithm 1, padding method 1). */
#include "mode_support.h"

void mb_key_init(mb_key *key, const uint8_t *bytes) { mb_cipher_init(&key->cipher, bytes); }

void mb_mac_tag(const mb_key *key, const mb_message *message) {
    mb_block sum;
    memset(sum, 0, sizeof sum);
    if (message->size == 0) mb_cipher_encrypt(&key->cipher, sum); /* padded to one block */
    mb_cbc_absorb(&key->cipher, sum, message->input, message->size);
    memcpy(message->tag, sum, message->tag_size);
}
