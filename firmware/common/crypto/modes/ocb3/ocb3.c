/* OCB3 (RFC 7253). The state is L_*, L_$ and L_0; later L_i are doubled as needed. */
#include "mode_support.h"

#define L_STAR(key) ((key)->state.bytes)
#define L_DOLLAR(key) ((key)->state.bytes + 16)
#define L_ZERO(key) ((key)->state.bytes + 32)

void mb_key_init(mb_key *key, const uint8_t *bytes) {
    mb_cipher_init(&key->cipher, bytes);
    mb_encrypt_zeros(&key->cipher, L_STAR(key));
    mb_double(memcpy(L_DOLLAR(key), L_STAR(key), 16));
    mb_double(memcpy(L_ZERO(key), L_DOLLAR(key), 16));
}

/* Adds L_i, where i is the number of trailing zeros in the block's number. */
static void advance(const mb_key *key, uint8_t *offset, uint16_t number) {
    mb_block doubled;
    const uint8_t *term = L_ZERO(key);
    if (!(number & 1)) term = memcpy(doubled, term, 16);
    for (; !(number & 1); number >>= 1) mb_double(doubled);
    mb_xor_block(offset, term);
}

static void first_offset(const mb_key *key, const mb_message *message, uint8_t *offset) {
    uint8_t stretch[24] MB_EVEN;
    memset(stretch, 0, 16);
    memcpy(stretch + 16 - message->nonce_size, message->nonce, message->nonce_size);
    stretch[0] = (uint8_t)(message->tag_size << 4); /* the tag's bits modulo 128, in 7 bits */
    stretch[15 - message->nonce_size] |= 1;
    uint8_t bottom = stretch[15] & 0x3F;
    stretch[15] &= 0xC0;
    mb_cipher_encrypt(&key->cipher, stretch);
    mb_xor_into(stretch + 16, stretch, stretch + 1, 8);
    const uint8_t *from = stretch + bottom / 8;
    for (uint8_t i = 0; i < 16; i++)
        offset[i] =
            (uint8_t)((uint16_t)((uint16_t)from[i] << 8 | from[i + 1]) << (bottom & 7) >> 8);
}

static void add_header_hash(const mb_key *key, const mb_message *message, uint8_t *tag) {
    mb_block offset, block;
    memset(offset, 0, sizeof offset);
    for (uint16_t done = 0; done < message->header_size; done += 16) {
        uint8_t size = mb_piece(message->header_size - done);
        if (size == 16)
            advance(key, offset, done / 16 + 1);
        else
            mb_xor_block(offset, L_STAR(key));
        mb_xor(memcpy(block, offset, sizeof block), message->header + done, size);
        if (size < 16) block[size] ^= 0x80;
        mb_cipher_encrypt(&key->cipher, block);
        mb_xor_block(tag, block);
    }
}

/* `sum` holds the plaintext's checksum, and in the end the tag. */
static void process(const mb_key *key, const mb_message *message, bool decrypting, uint8_t *sum) {
    mb_block offset;
    const uint8_t *from = message->input;
    uint8_t *to = message->output;
    uint8_t rest = message->size % 16;
    memset(sum, 0, 16);
    first_offset(key, message, offset);
    for (uint16_t number = 1; number <= message->size / 16; number++, from += 16, to += 16) {
        advance(key, offset, number);
        mb_masked_block(&key->cipher, decrypting, offset, sum, to, from);
    }
    if (rest) {
        mb_block pad;
        mb_xor_block(offset, L_STAR(key));
        mb_encrypt_copy(&key->cipher, pad, offset);
        if (!decrypting) mb_xor(sum, from, rest);
        mb_xor_into(to, from, pad, rest);
        if (decrypting) mb_xor(sum, to, rest);
        sum[rest] ^= 0x80;
    }
    mb_xor_block(sum, offset);
    mb_xor_block(sum, L_DOLLAR(key));
    mb_cipher_encrypt(&key->cipher, sum);
    add_header_hash(key, message, sum);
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
