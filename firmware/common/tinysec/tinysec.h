/* TinySec frames (Karlof, Sastry and Wagner, 2004), as TinyOS 1.x puts them on the air:
 *
 *   plain  dst(2) type len group payload crc(2)
 *   Auth   dst(2) type len payload mac(4)
 *   AE     dst(2) type len counter(2) src(2) ciphertext mac(4)
 *
 * The scheme is chosen at compile time. CBC fills a short payload to one block. An AEAD scheme
 * (MB_IS_AEAD) needs a fresh nonce for every tag, so its Auth frames carry counter and src too.
 * Nothing here has state of its own: any number of keys, senders and openers can coexist. */
#ifndef MB_TINYSEC_H
#define MB_TINYSEC_H

#include "crypto_mode.h"

#define TINYSEC_MAX_PAYLOAD 29
#define TINYSEC_HEADER_BYTES 4 /* the last of them is the length byte */
#define TINYSEC_IV_BYTES 8
#define TINYSEC_MAC_BYTES 4
#define TINYSEC_MAX_FRAME (TINYSEC_IV_BYTES + TINYSEC_MAX_PAYLOAD + TINYSEC_MAC_BYTES)
#define TINYSEC_DEFAULT_GROUP 0x7D

/* The top two bits of the length byte. */
#define TINYSEC_PLAIN 0x00
#define TINYSEC_AUTH 0x80
#define TINYSEC_AE 0xC0
#define TINYSEC_SECURITY_MASK 0xC0

#ifdef MB_IS_AEAD
#define TINYSEC_KEY_BYTES MB_KEY_BYTES
typedef mb_key tinysec_key;
#else
#define TINYSEC_KEY_BYTES (2 * MB_KEY_BYTES)
typedef struct {
    mb_cipher encryption;
    mb_cipher authentication;
} tinysec_key;
#endif

/* The source of IVs. It outlives key changes, so that an old key can come back safely. */
typedef struct {
    uint16_t address;
    uint16_t counter;
    bool exhausted; /* all 65,536 counter values are used: reset only along with a new key */
} tinysec_sender;

typedef struct {
    uint8_t *payload;
    const uint8_t *filler; /* sealing: what CBC fills a short payload with; zeros if null */
    uint16_t destination;
    uint16_t source; /* opening: set if the frame carries one, else 0 */
    uint8_t type;
    uint8_t group;    /* plain frames only */
    uint8_t security; /* TINYSEC_PLAIN, TINYSEC_AUTH or TINYSEC_AE */
    uint8_t size;
} tinysec_packet;

typedef enum {
    TINYSEC_WAITING, /* call again when more bytes have come */
    TINYSEC_WORKING, /* call again now */
    TINYSEC_ACCEPTED,
    TINYSEC_REJECTED,
} tinysec_verdict;

typedef struct {
    const tinysec_key *key;
    const uint8_t *frame;
    tinysec_packet *packet;
    uint8_t frame_size; /* 0 until the header has come */
#ifndef MB_IS_AEAD
    bool mac_started;
    bool chain_started;
    uint8_t absorbed;
    uint8_t decrypted;
    mb_block mac;
    mb_block chain;
#endif
} tinysec_opener;

/* `size` is TINYSEC_KEY_BYTES. For CBC, the first half encrypts and the second authenticates;
 * Skipjack also takes the original pair of 64-bit keys (16 bytes). False for any other size. */
bool tinysec_set_key(tinysec_key *key, const uint8_t *bytes, uint8_t size);

/* The size of the whole frame that has this length byte, or 0 if no valid frame has it. */
uint8_t tinysec_frame_size(uint8_t length_byte);

/* Writes up to TINYSEC_MAX_FRAME bytes and returns their number. Returns 0, and writes nothing,
 * for an invalid packet or rather than reuse an IV. A plain packet needs no key and no sender. */
uint8_t tinysec_seal(const tinysec_key *key, tinysec_sender *sender, const tinysec_packet *packet,
                     uint8_t *frame);

/* Starts on a frame that is still arriving in `frame`. With a key, only protected frames are
 * accepted; with a null key, only plain ones. `packet->payload` needs TINYSEC_MAX_PAYLOAD bytes
 * outside `frame`; it may be used once the frame is accepted, and is wiped on rejection. */
void tinysec_open_begin(tinysec_opener *opener, const tinysec_key *key, const uint8_t *frame,
                        tinysec_packet *packet);

/* Goes on with the first `received` bytes of the frame. For CBC a step is one cipher call, or two
 * for the stolen blocks; an AEAD scheme does all its work in one step, after the last byte. */
tinysec_verdict tinysec_open_step(tinysec_opener *opener, uint8_t received);

/* Opens a whole frame of `size` bytes. */
bool tinysec_open(const tinysec_key *key, const uint8_t *frame, uint8_t size,
                  tinysec_packet *packet);

#endif
