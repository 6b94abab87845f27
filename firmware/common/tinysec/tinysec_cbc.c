/* TinySec's own scheme: CBC with ciphertext stealing (the CS3 form), then its CBC-MAC. */
#include "tinysec_mac.h"
#include "tinysec_scheme.h"

#define BLOCK MB_BLOCK_BYTES
/* The MAC covers an Auth frame as if it had four zeros for its counter and source. */
#define UNSENT_ZEROS (TINYSEC_IV_BYTES - TINYSEC_HEADER_BYTES)

static void set_half(mb_cipher *cipher, const uint8_t *bytes, uint8_t size) {
    uint8_t extended[MB_KEY_BYTES] MB_EVEN = {0};
    memcpy(extended, bytes, size);
    mb_cipher_init(cipher, extended);
}

bool tinysec_set_key(tinysec_key *key, const uint8_t *bytes, uint8_t size) {
    if (size != TINYSEC_KEY_BYTES && size != 2 * MB_SHORT_KEY_BYTES) return false;
    set_half(&key->encryption, bytes, size / 2);
    set_half(&key->authentication, bytes + size / 2, size / 2);
    return true;
}

static uint8_t unsent_bytes(const tinysec_packet *packet) {
    return packet->security == TINYSEC_AE ? 0 : UNSENT_ZEROS;
}

/* Takes in `size` bytes from offset `at` of the string that the MAC covers. */
static void absorb(const tinysec_key *key, uint8_t *sum, const uint8_t *frame, uint8_t unsent,
                   uint8_t at, uint8_t size) {
    if (at >= TINYSEC_IV_BYTES || !unsent) {
        mb_xor(sum, frame + at - unsent, size);
    } else {
        for (uint8_t i = 0; i < size; i++, at++) {
            if (at < TINYSEC_HEADER_BYTES) sum[i] ^= frame[at];
            if (at >= TINYSEC_IV_BYTES) sum[i] ^= frame[at - UNSENT_ZEROS];
        }
    }
    tinysec_mac_close_piece(&key->authentication, sum, size);
}

static void start_chain(const tinysec_key *key, uint8_t *chain, const uint8_t *frame) {
    tinysec_make_iv(chain, BLOCK, frame);
    mb_cipher_encrypt(&key->encryption, chain);
}

static void encrypt(const tinysec_key *key, const tinysec_packet *packet, uint8_t *frame) {
    mb_block chain;
    const uint8_t *from = packet->payload;
    uint8_t *to = frame + TINYSEC_IV_BYTES;
    uint8_t left = packet->size;
    start_chain(key, chain, frame);
    if (left < BLOCK && packet->filler) mb_xor(chain + left, packet->filler, BLOCK - left);
    for (; left > BLOCK; left -= BLOCK, from += BLOCK, to += BLOCK) {
        mb_xor_block(chain, from);
        mb_cipher_encrypt(&key->encryption, chain);
        memcpy(to, chain, BLOCK);
    }
    if (packet->size > BLOCK) { /* the last two blocks change places, even if both are whole */
        memcpy(to, chain, left);
        to -= BLOCK;
    }
    mb_xor(chain, from, left);
    mb_cipher_encrypt(&key->encryption, chain);
    memcpy(to, chain, BLOCK);
}

void tinysec_protect(const tinysec_key *key, const tinysec_packet *packet, uint8_t *frame,
                     uint8_t frame_size) {
    mb_block sum;
    uint8_t unsent = unsent_bytes(packet);
    uint8_t covered = frame_size - TINYSEC_MAC_BYTES + unsent;
    if (packet->security == TINYSEC_AE)
        encrypt(key, packet, frame);
    else
        memcpy(frame + TINYSEC_HEADER_BYTES, packet->payload, packet->size);
    tinysec_mac_start(&key->authentication, sum, covered);
    for (uint8_t at = 0; at < covered; at += TINYSEC_MAC_PIECE)
        absorb(key, sum, frame, unsent, at, tinysec_mac_piece(covered - at));
    memcpy(frame + frame_size - TINYSEC_MAC_BYTES, sum, TINYSEC_MAC_BYTES);
}

/* Each of the two steps below returns whether it could do any work. */
static bool authenticate_step(tinysec_opener *opener, uint8_t received) {
    uint8_t unsent = unsent_bytes(opener->packet);
    uint8_t covered = opener->frame_size - TINYSEC_MAC_BYTES + unsent;
    if (!opener->mac_started) {
        tinysec_mac_start(&opener->key->authentication, opener->mac, covered);
        opener->mac_started = true;
        return true;
    }
    uint8_t size = tinysec_mac_piece(covered - opener->absorbed);
    if (size == 0 || opener->absorbed + size > received + unsent) return false;
    absorb(opener->key, opener->mac, opener->frame, unsent, opener->absorbed, size);
    opener->absorbed += size;
    return true;
}

static bool decrypt_step(tinysec_opener *opener, uint8_t received) {
    const mb_cipher *cipher = &opener->key->encryption;
    uint8_t left = opener->packet->size - opener->decrypted;
    if (opener->packet->security != TINYSEC_AE || left == 0 || received < TINYSEC_IV_BYTES)
        return false;
    if (!opener->chain_started) {
        start_chain(opener->key, opener->chain, opener->frame);
        opener->chain_started = true;
        return true;
    }
    uint8_t stolen = left > BLOCK && left <= 2 * BLOCK ? left - BLOCK : 0;
    uint8_t at = TINYSEC_IV_BYTES + opener->decrypted;
    if (received < at + BLOCK + stolen) return false;

    mb_block block;
    const uint8_t *from = opener->frame + at;
    uint8_t *to = opener->packet->payload + opener->decrypted;
    memcpy(block, from, BLOCK);
    mb_cipher_decrypt(cipher, block);
    if (stolen) {
        mb_xor_into(to + BLOCK, block, from + BLOCK, stolen);
        memcpy(block, from + BLOCK, stolen);
        mb_cipher_decrypt(cipher, block);
    }
    mb_xor_into(to, block, opener->chain, mb_piece(left));
    memcpy(opener->chain, from, BLOCK);
    opener->decrypted += mb_piece(left) + stolen;
    return true;
}

tinysec_verdict tinysec_unprotect_step(tinysec_opener *opener, uint8_t received) {
    const tinysec_packet *packet = opener->packet;
    if (authenticate_step(opener, received) || decrypt_step(opener, received))
        return TINYSEC_WORKING;
    if (received < opener->frame_size) return TINYSEC_WAITING;
    const uint8_t *mac = opener->frame + opener->frame_size - TINYSEC_MAC_BYTES;
    if (!mb_equal(opener->mac, mac, TINYSEC_MAC_BYTES)) return TINYSEC_REJECTED;
    if (packet->security == TINYSEC_AUTH)
        memcpy(packet->payload, opener->frame + TINYSEC_HEADER_BYTES, packet->size);
    return TINYSEC_ACCEPTED;
}
