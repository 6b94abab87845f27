#include "telosb/cc2420_security.h"

#include <string.h>

#include "telosb/aes.h"

enum { KEY0 = 0x100, RX_NONCE = 0x110, ALONE_BUFFER = 0x120, KEY1 = 0x130, TX_NONCE = 0x140 };
enum { RX_KEY_SELECT = 0x20, TX_KEY_SELECT = 0x40, ALONE_KEY_SELECT = 0x80, CBC_HEAD = 0x100 };

typedef struct {
    uint8_t key[AES_BLOCK], nonce[AES_BLOCK], mac[AES_BLOCK];
    unsigned mac_fill, blocks;
} Engine;

/* The chip's RAM holds keys and nonces with the last byte first, but data in order. */
static void copy_reversed(uint8_t *to, const uint8_t *from) {
    for (int i = 0; i < AES_BLOCK; i++) to[i] = from[AES_BLOCK - 1 - i];
}

static void encrypt(Engine *engine, uint8_t *block) {
    aes_encrypt(engine->key, block);
    engine->blocks++;
}

static void pad_mac(Engine *engine) {
    if (engine->mac_fill) encrypt(engine, engine->mac);
    engine->mac_fill = 0;
}

static void absorb(Engine *engine, const uint8_t *data, unsigned size) {
    for (unsigned i = 0; i < size; i++) {
        engine->mac[engine->mac_fill++] ^= data[i];
        if (engine->mac_fill == AES_BLOCK) pad_mac(engine);
    }
}

/* The nonce with another flag byte, and with `number` in place of its block counter. */
static void nonce_block(const Engine *engine, uint8_t *block, unsigned flags, unsigned number) {
    memcpy(block, engine->nonce, AES_BLOCK);
    block[0] = (uint8_t)(flags | (engine->nonce[0] & 7));
    block[14] = (uint8_t)(number >> 8);
    block[15] = (uint8_t)number;
}

/* Figure 26 says which bits of the nonce's first byte go into each flag byte. */
static void apply_keystream(Engine *engine, uint8_t *data, unsigned size, unsigned counter) {
    uint8_t stream[AES_BLOCK] = {0};
    for (unsigned i = 0; i < size; i++) {
        if (i % AES_BLOCK == 0) {
            nonce_block(engine, stream, engine->nonce[0] << 1 & 0xC0, counter++);
            encrypt(engine, stream);
        }
        data[i] ^= stream[i % AES_BLOCK];
    }
}

static void apply_counter_mode(Engine *engine, uint8_t *data, unsigned size) {
    apply_keystream(engine, data, size, (unsigned)engine->nonce[14] << 8 | engine->nonce[15]);
}

static void cbc_mac(Engine *engine, const uint8_t *data, unsigned size, bool with_length) {
    if (with_length) absorb(engine, &(uint8_t){(uint8_t)size}, 1);
    absorb(engine, data, size);
    pad_mac(engine);
}

static void ccm_mac(Engine *engine, const uint8_t *frame, unsigned header, unsigned payload,
                    unsigned mic) {
    uint8_t first[AES_BLOCK];
    nonce_block(engine, first, (engine->nonce[0] << 3 & 0xC0) | (mic - 2) / 2 << 3, payload);
    absorb(engine, first, AES_BLOCK);
    if (header) absorb(engine, (uint8_t[]){0, (uint8_t)header}, 2);
    cbc_mac(engine, frame, header, false);
    cbc_mac(engine, frame + header, payload, false);
    apply_keystream(engine, engine->mac, mic, 0);
}

void cc2420_encrypt_alone(uint8_t *ram, uint16_t secctrl0) {
    uint8_t key[AES_BLOCK];
    copy_reversed(key, ram + (secctrl0 & ALONE_KEY_SELECT ? KEY1 : KEY0));
    aes_encrypt(key, ram + ALONE_BUFFER);
}

unsigned cc2420_mic_size(uint16_t secctrl0) {
    SecurityMode mode = cc2420_security_mode(secctrl0);
    return mode == SECURITY_CBC_MAC || mode == SECURITY_CCM ? 2 * (secctrl0 >> 2 & 7u) + 2 : 0;
}

unsigned cc2420_secure_frame(const uint8_t *ram, uint16_t secctrl0, uint16_t secctrl1,
                             uint8_t *frame, unsigned size, bool received) {
    SecurityMode mode = cc2420_security_mode(secctrl0);
    unsigned mic = cc2420_mic_size(secctrl0), header = (received ? secctrl1 : secctrl1 >> 8) & 0x7F;
    if (mode == SECURITY_OFF || size < mic) return 0;
    if (header > size - mic) header = size - mic;
    unsigned payload = size - mic - header;
    Engine engine = {0};
    bool second_key = secctrl0 & (received ? RX_KEY_SELECT : TX_KEY_SELECT);
    copy_reversed(engine.key, ram + (second_key ? KEY1 : KEY0));
    copy_reversed(engine.nonce, ram + (received ? RX_NONCE : TX_NONCE));

    bool encrypts = mode != SECURITY_CBC_MAC;
    if (encrypts && received) apply_counter_mode(&engine, frame + header, payload);
    if (mode == SECURITY_CBC_MAC) cbc_mac(&engine, frame + header, payload, secctrl0 & CBC_HEAD);
    if (mode == SECURITY_CCM) ccm_mac(&engine, frame, header, payload, mic);
    if (encrypts && !received) apply_counter_mode(&engine, frame + header, payload);

    if (!received)
        memcpy(frame + size - mic, engine.mac, mic);
    else if (mic)
        frame[size - 1] = memcmp(frame + size - mic, engine.mac, mic) ? 0xFF : 0x00;
    return engine.blocks;
}
