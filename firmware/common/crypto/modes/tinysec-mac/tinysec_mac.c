#include "tinysec_mac.h"

void mb_key_init(mb_key *key, const uint8_t *bytes) { mb_cipher_init(&key->cipher, bytes); }

void mb_mac_tag(const mb_key *key, const mb_message *message) {
    mb_block sum;
    tinysec_mac_start(&key->cipher, sum, message->size);
    for (uint16_t done = 0; done < message->size; done += TINYSEC_MAC_PIECE) {
        uint8_t size = tinysec_mac_piece(message->size - done);
        mb_xor(sum, message->input + done, size);
        tinysec_mac_close_piece(&key->cipher, sum, size);
    }
    memcpy(message->tag, sum, message->tag_size);
}
