/* GCM (NIST SP 800-38D) with a 96-bit nonce. The state is GHASH's table. */
#include "ghash.h"
#include "mode_support.h"

void mb_key_init(mb_key *key, const uint8_t *bytes) {
    mb_block hash_key;
    mb_cipher_init(&key->cipher, bytes);
    mb_encrypt_zeros(&key->cipher, hash_key);
    ghash_init(key->state.bytes, hash_key);
}

static void set_counter(uint8_t *block, const mb_message *message, uint8_t number) {
    memcpy(block, message->nonce, 12);
    block[12] = block[13] = block[14] = 0;
    block[15] = number;
}

static void absorb(const mb_key *key, uint8_t *sum, const uint8_t *data, uint16_t size) {
    for (uint16_t done = 0; done < size; done += 16) {
        if (size - done >= 16)
            mb_xor_block(sum, data + done);
        else
            mb_xor(sum, data + done, (uint8_t)(size - done));
        ghash_multiply(key->state.bytes, sum);
    }
}

/* Into a big-endian 64-bit field. */
static void add_bit_count(uint8_t *field, uint16_t size) {
    field[5] ^= (uint8_t)(size >> 13);
    field[6] ^= (uint8_t)(size >> 5);
    field[7] ^= (uint8_t)(size << 3);
}

static void make_tag(const mb_key *key, const mb_message *message, const uint8_t *ciphertext,
                     uint8_t *tag) {
    mb_block mask;
    memset(tag, 0, 16);
    absorb(key, tag, message->header, message->header_size);
    absorb(key, tag, ciphertext, message->size);
    add_bit_count(tag, message->header_size);
    add_bit_count(tag + 8, message->size);
    ghash_multiply(key->state.bytes, tag);
    set_counter(mask, message, 1);
    mb_cipher_encrypt(&key->cipher, mask);
    mb_xor(tag, mask, message->tag_size);
}

static void xor_stream(const mb_key *key, const mb_message *message) {
    mb_block counter;
    set_counter(counter, message, 2);
    mb_counter_xor(&key->cipher, counter, message);
}

void mb_aead_encrypt(const mb_key *key, const mb_message *message) {
    mb_block tag;
    xor_stream(key, message);
    make_tag(key, message, message->output, tag);
    memcpy(message->tag, tag, message->tag_size);
}

bool mb_aead_decrypt(const mb_key *key, const mb_message *message) {
    mb_block tag;
    make_tag(key, message, message->input, tag);
    if (!mb_check_tag(message, tag)) return false;
    xor_stream(key, message);
    return true;
}
