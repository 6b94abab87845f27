/* OCB2 (draft-krovetz-ocb-00). BROKEN: here only because Margi et al. measured it.
 * The state is the header's first offset, 3 * 3 * E(0). */
#include "mode_support.h"

static void triple(uint8_t *block) {
    mb_block doubled;
    mb_double(memcpy(doubled, block, sizeof doubled));
    mb_xor_block(block, doubled);
}

void mb_key_init(mb_key *key, const uint8_t *bytes) {
    mb_cipher_init(&key->cipher, bytes);
    mb_encrypt_zeros(&key->cipher, key->state.bytes);
    triple(key->state.bytes);
    triple(key->state.bytes);
}

static void add_header_pmac(const mb_key *key, const mb_message *message, uint8_t *tag) {
    mb_block offset, sum, block;
    const uint8_t *data = message->header;
    uint16_t left = message->header_size;
    memset(sum, 0, sizeof sum);
    mb_double(memcpy(offset, key->state.bytes, sizeof offset));
    for (; left > MB_BLOCK_BYTES; left -= MB_BLOCK_BYTES, data += MB_BLOCK_BYTES) {
        mb_xor_into(block, data, offset, MB_BLOCK_BYTES);
        mb_cipher_encrypt(&key->cipher, block);
        mb_xor_block(sum, block);
        mb_double(offset);
    }
    mb_xor(sum, data, (uint8_t)left);
    triple(offset);
    if (left < MB_BLOCK_BYTES) {
        triple(offset);
        sum[left] ^= 0x80;
    }
    mb_xor_block(sum, offset);
    mb_cipher_encrypt(&key->cipher, sum);
    mb_xor_block(tag, sum);
}

/* `sum` holds the plaintext's checksum, and in the end the tag. */
static void process(const mb_key *key, const mb_message *message, bool decrypting, uint8_t *sum) {
    mb_block offset, block;
    const uint8_t *from = message->input;
    uint8_t *to = message->output;
    uint16_t left = message->size;
    memset(sum, 0, MB_BLOCK_BYTES);
    mb_encrypt_copy(&key->cipher, offset, message->nonce);
    mb_double(offset);
    for (; left > MB_BLOCK_BYTES; left -= MB_BLOCK_BYTES) {
        mb_masked_block(&key->cipher, decrypting, offset, sum, to, from);
        mb_double(offset);
        from += MB_BLOCK_BYTES, to += MB_BLOCK_BYTES;
    }
    memcpy(block, offset, sizeof block);
    block[MB_BLOCK_BYTES - 1] ^= (uint8_t)(8 * left);
    mb_cipher_encrypt(&key->cipher, block);
    /* The last plaintext followed by the rest of the pad is the ciphertext xor the whole pad. */
    if (decrypting) mb_xor(sum, from, (uint8_t)left);
    mb_xor_into(to, from, block, (uint8_t)left);
    if (!decrypting) mb_xor(sum, to, (uint8_t)left);
    mb_xor_block(sum, block);

    triple(offset);
    mb_xor_block(sum, offset);
    mb_cipher_encrypt(&key->cipher, sum);
    if (message->header_size) add_header_pmac(key, message, sum);
}

void mb_aead_encrypt(const mb_key *key, const mb_message *message) {
    mb_block tag;
    process(key, message, false, tag);
    memcpy(message->tag, tag, message->tag_size);
}

bool mb_aead_decrypt(const mb_key *key, const mb_message *message) {
    mb_block tag;
    process(key, message, true, tag);
    return mb_check_tag(message, tag);
}
