/* LetterSoup, from the same paper as Marvin. The state is E(0), the seed for the header. */
#include "curupira2_layers.h"
#include "marvin_sum.h"
#include "permutation.h"

void mb_key_init(mb_key *key, const uint8_t *bytes) {
    mb_cipher_init(&key->cipher, bytes);
    mb_encrypt_zeros(&key->cipher, key->state.bytes);
}

static void make_seed(const mb_key *key, const mb_message *message, uint8_t *seed) {
    uint8_t *nonce = seed + MB_BLOCK_BYTES - message->nonce_size;
    memset(seed, 0, MB_BLOCK_BYTES);
    memcpy(nonce, message->nonce, message->nonce_size);
    mb_cipher_encrypt(&key->cipher, seed);
    mb_xor(nonce, message->nonce, message->nonce_size);
}

static void xor_stream(const mb_key *key, const mb_message *message, const uint8_t *seed) {
    mb_block offset, stream;
    memcpy(offset, seed, sizeof offset);
    for (uint16_t done = 0; done < message->size; done += MB_BLOCK_BYTES) {
        curupira2_step(offset);
        mb_encrypt_copy(&key->cipher, stream, offset);
        mb_xor_into(message->output + done, message->input + done, stream,
                    mb_piece(message->size - done));
    }
}

static void make_tag(const mb_key *key, const mb_message *message, const uint8_t *seed,
                     const uint8_t *ciphertext, uint8_t *tag) {
    marvin_sum(tag, seed, ciphertext, message->size, message->tag_size);
    if (message->header_size) {
        mb_block sum;
        marvin_sum(sum, key->state.bytes, message->header, message->header_size, message->tag_size);
        mb_permute(sum);
        mb_xor_block(tag, sum);
    }
    mb_cipher_encrypt(&key->cipher, tag);
}

void mb_aead_encrypt(const mb_key *key, const mb_message *message) {
    mb_block seed, tag;
    make_seed(key, message, seed);
    xor_stream(key, message, seed);
    make_tag(key, message, seed, message->output, tag);
    memcpy(message->tag, tag, message->tag_size);
}

bool mb_aead_decrypt(const mb_key *key, const mb_message *message) {
    mb_block seed, tag;
    make_seed(key, message, seed);
    make_tag(key, message, seed, message->input, tag);
    if (!mb_check_tag(message, tag)) return false;
    xor_stream(key, message, seed);
    return true;
}
