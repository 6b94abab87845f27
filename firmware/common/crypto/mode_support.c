#include "mode_support.h"

void mb_xor(uint8_t *to, const uint8_t *from, uint8_t size) {
    for (; size; size--) *to++ ^= *from++;
}

void mb_xor_into(uint8_t *to, const uint8_t *first, const uint8_t *second, uint8_t size) {
    for (; size; size--) *to++ = *first++ ^ *second++;
}

bool mb_equal(const uint8_t *first, const uint8_t *second, uint8_t size) {
    uint8_t difference = 0;
    for (; size; size--) difference |= *first++ ^ *second++;
    return difference == 0;
}

bool mb_check_tag(const mb_message *message, const uint8_t *computed_tag) {
    if (mb_equal(message->tag, computed_tag, message->tag_size)) return true;
    memset(message->output, 0, message->size);
    return false;
}

#ifdef MB_CIPHER_BYTES
/* The low terms of the first irreducible polynomial of least weight (NIST SP 800-38B, 5.3). */
#if MB_BLOCK_BYTES == 8
#define MODULUS 0x001B
#elif MB_BLOCK_BYTES == 12
#define MODULUS 0x0641
#elif MB_BLOCK_BYTES == 16
#define MODULUS 0x0087
#endif

void mb_xor_block(uint8_t *to, const uint8_t *from) {
#define XOR_BYTE(i) (void)((i) < MB_BLOCK_BYTES && (to[i] ^= from[i]))
    MB_EACH_16(XOR_BYTE, 0);
    MB_EACH_16(XOR_BYTE, 16);
}

#ifdef MODULUS
void mb_double(uint8_t *block) {
    uint8_t overflow = (uint8_t)((int8_t)block[0] >> 7);
    MB_SECRET(overflow);
    uint8_t carry = 0;
    for (uint8_t *byte = block + MB_BLOCK_BYTES; byte != block;) {
        uint16_t doubled = (uint16_t)(*--byte << 1);
        *byte = (uint8_t)doubled | carry;
        carry = (uint8_t)(doubled >> 8);
    }
    block[MB_BLOCK_BYTES - 2] ^= overflow & (MODULUS >> 8);
    block[MB_BLOCK_BYTES - 1] ^= overflow & (MODULUS & 0xFF);
}
#endif

void mb_increment(uint8_t *block) {
    uint8_t *byte = block + MB_BLOCK_BYTES;
    while (byte != block && ++*--byte == 0) continue;
}

void mb_cbc_absorb(const mb_cipher *cipher, uint8_t *sum, const uint8_t *data, uint16_t size) {
    for (; size >= MB_BLOCK_BYTES; size -= MB_BLOCK_BYTES, data += MB_BLOCK_BYTES) {
        mb_xor_block(sum, data);
        mb_cipher_encrypt(cipher, sum);
    }
    if (size) {
        mb_xor(sum, data, (uint8_t)size);
        mb_cipher_encrypt(cipher, sum);
    }
}

void mb_counter_xor(const mb_cipher *cipher, uint8_t *counter, const mb_message *message) {
    for (uint16_t done = 0; done < message->size; done += MB_BLOCK_BYTES) {
        mb_block stream;
        mb_encrypt_copy(cipher, stream, counter);
        mb_increment(counter);
        mb_xor_into(message->output + done, message->input + done, stream,
                    mb_piece(message->size - done));
    }
}

void mb_masked_block(const mb_cipher *cipher, bool decrypting, const uint8_t *offset, uint8_t *sum,
                     uint8_t *to, const uint8_t *from) {
    mb_block block;
    mb_xor_into(block, from, offset, MB_BLOCK_BYTES);
    if (decrypting) {
        mb_cipher_decrypt(cipher, block);
    } else {
        mb_xor_block(sum, from);
        mb_cipher_encrypt(cipher, block);
    }
    mb_xor_into(to, block, offset, MB_BLOCK_BYTES);
    if (decrypting) mb_xor_block(sum, to);
}
#endif
