/* The CC2420's in-line CCM (SWRS041B, chapter 21). The strobe that sends a frame also seals it. */
#include <string.h>

#include "drivers/mb_cc2420.h"
#include "frame_engine.h"

enum { MODE_CCM = 3, TAG_SHIFT = 2 };
enum { HAS_HEADER = 0x08, TWO_LENGTH_BYTES = 0x01, FIRST_BLOCK = 1 };

void mb_engine_init(const uint8_t *key, uint8_t tag_size) {
    mb_cc2420_write_secret(MB_CC2420_KEY0, key);
    mb_cc2420_set_register(MB_CC2420_SECCTRL0, (tag_size - 2) / 2 << TAG_SHIFT | MODE_CCM);
}

void mb_engine_load(const mb_plain_frame *frame) {
    static uint8_t counter_block[16] = {HAS_HEADER | TWO_LENGTH_BYTES, [15] = FIRST_BLOCK};
    memcpy(counter_block + 1, frame->nonce, MB_FRAME_NONCE_BYTES);
    mb_cc2420_write_secret(MB_CC2420_TX_NONCE, counter_block);
    mb_cc2420_set_register(MB_CC2420_SECCTRL1, (uint16_t)frame->clear_size << 8);
    mb_cc2420_load(frame->bytes, frame->size, frame->tag_size);
}
