/* Counter mode (NIST SP 800-38A). The nonce is the first counter block. */
#include "mode_support.h"

void mb_key_init(mb_key *key, const uint8_t *bytes) { mb_cipher_init(&key->cipher, bytes); }

void mb_mode_encrypt(const mb_key *key, const mb_message *message) {
    mb_block counter;
    mb_counter_xor(&key->cipher, memcpy(counter, message->nonce, sizeof counter), message);
}

void mb_mode_decrypt(const mb_key *key, const mb_message *message) {
    mb_mode_encrypt(key, message);
}
