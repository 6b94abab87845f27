/* CMAC (NIST SP 800-38B). The state is its two subkeys. */
#include "mode_support.h"

#define WHOLE_KEY(key) ((key)->state.bytes)
#define PADDED_KEY(key) ((key)->state.bytes + MB_BLOCK_BYTES)

void mb_key_init(mb_key *key, const uint8_t *bytes) {
    mb_cipher_init(&key->cipher, bytes);
    mb_encrypt_zeros(&key->cipher, WHOLE_KEY(key));
    mb_double(WHOLE_KEY(key));
    mb_double(memcpy(PADDED_KEY(key), WHOLE_KEY(key), MB_BLOCK_BYTES));
}

void mb_mac_tag(const mb_key *key, const mb_message *message) {
    mb_block sum;
    const uint8_t *data = message->input;
    uint16_t left = message->size;
    memset(sum, 0, sizeof sum);
    for (; left > MB_BLOCK_BYTES; left -= MB_BLOCK_BYTES, data += MB_BLOCK_BYTES) {
        mb_xor_block(sum, data);
        mb_cipher_encrypt(&key->cipher, sum);
    }
    mb_xor(sum, data, (uint8_t)left);
    if (left < MB_BLOCK_BYTES) sum[left] ^= 0x80;
    mb_xor_block(sum, left < MB_BLOCK_BYTES ? PADDED_KEY(key) : WHOLE_KEY(key));
    mb_cipher_encrypt(&key->cipher, sum);
    memcpy(message->tag, sum, message->tag_size);
}
