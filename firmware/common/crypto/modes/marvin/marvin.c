/* Marvin. The state is the seed of its offsets, E(c) xor c for c = 0x2A. */
#include "marvin_sum.h"

#define SEED_CONSTANT 0x2A

void mb_key_init(mb_key *key, const uint8_t *bytes) {
    uint8_t *seed = memset(key->state.bytes, 0, MB_BLOCK_BYTES);
    mb_cipher_init(&key->cipher, bytes);
    seed[MB_BLOCK_BYTES - 1] = SEED_CONSTANT;
    mb_cipher_encrypt(&key->cipher, seed);
    seed[MB_BLOCK_BYTES - 1] ^= SEED_CONSTANT;
}

void mb_mac_tag(const mb_key *key, const mb_message *message) {
    mb_block sum;
    marvin_sum(sum, key->state.bytes, message->input, message->size, message->tag_size);
    mb_cipher_encrypt(&key->cipher, sum);
    memcpy(message->tag, sum, message->tag_size);
}
