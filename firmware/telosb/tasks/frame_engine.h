/* Who does a frame's AES-CCM: software_engine.c or radio_engine.c. */
#ifndef MB_FRAME_ENGINE_H
#define MB_FRAME_ENGINE_H

#include <stdint.h>

enum { MB_FRAME_KEY_BYTES = 16, MB_FRAME_NONCE_BYTES = 13 };

typedef struct {
    uint8_t *bytes; /* with room for the tag */
    const uint8_t *nonce;
    uint8_t size;
    uint8_t clear_size; /* the rest is encrypted */
    uint8_t tag_size;
} mb_plain_frame;

void mb_engine_init(const uint8_t *key, uint8_t tag_size);
/* Leaves the radio ready to send the frame, sealed. */
void mb_engine_load(const mb_plain_frame *frame);

#endif
