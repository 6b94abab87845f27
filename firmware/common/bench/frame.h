/* Frames on the host's serial line: 7E, the body and its CRC-16, 7E. Inside, 7E and 7D are sent as
 * 7D and the byte xor 20 (RFC 1662). The CRC is CCITT's from FFFF, high byte first. */
#ifndef MB_FRAME_H
#define MB_FRAME_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint8_t *body;
    uint16_t capacity; /* with the CRC */
    uint16_t size;
    bool escaped;
} mb_frame_reader;

/* True when a frame has ended; mb_frame_take() must then be called before the next byte. */
bool mb_frame_read(mb_frame_reader *reader, uint8_t byte);
/* The size of the body, or 0 for noise or a frame that was damaged or too long. */
uint16_t mb_frame_take(mb_frame_reader *reader);

void mb_frame_begin(uint8_t kind);
void mb_frame_write(const void *data, uint16_t size);
void mb_frame_end(void);

#endif
