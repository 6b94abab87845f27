/* CBC on whole blocks (NIST SP 800-38A). The nonce is the IV. */
#include "mode_support.h"

void mb_key_init(mb_key *key, const uint8_t *bytes) { mb_cipher_init(&key->cipher, bytes); }

void mb_mode_encrypt(const mb_key *key, const mb_message *message) {
    mb_block chain;
    memcpy(chain, message->nonce, sizeof chain);
    for (uint16_t done = 0; done < message->size; done += MB_BLOCK_BYTES) {
        mb_xor_block(chain, message->input + done);
        mb_cipher_encrypt(&key->cipher, chain);
        memcpy(message->output + done, chain, sizeof chain);
    }
}

/* From the last block back, so that in place each ciphertext block outlives its last use. */
void mb_mode_decrypt(const mb_key *key, const mb_message *message) {
    for (uint16_t at = message->size; at;) {
        mb_block block;
        at -= MB_BLOCK_BYTES;
        memcpy(block, message->input + at, sizeof block);
        mb_cipher_decrypt(&key->cipher, block);
        const uint8_t *previous = at ? message->input + at - MB_BLOCK_BYTES : message->nonce;
        mb_xor_into(message->output + at, block, previous, MB_BLOCK_BYTES);
    }
}
