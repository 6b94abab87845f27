#include "crypto_mode.h"
#include "drivers/mb_cc2420.h"
#include "frame_engine.h"

static mb_key expanded_key;

void mb_engine_init(const uint8_t *key, uint8_t tag_size) { mb_key_init(&expanded_key, key); }

void mb_engine_load(const mb_plain_frame *frame) {
    uint8_t *secret = frame->bytes + frame->clear_size;
    mb_message message = {.nonce = frame->nonce,
                          .nonce_size = MB_FRAME_NONCE_BYTES,
                          .header = frame->bytes,
                          .header_size = frame->clear_size,
                          .input = secret,
                          .output = secret,
                          .size = frame->size - frame->clear_size,
                          .tag = frame->bytes + frame->size,
                          .tag_size = frame->tag_size};
    mb_aead_encrypt(&expanded_key, &message);
    mb_cc2420_load(frame->bytes, frame->size + frame->tag_size, 0);
}
