#include "frame.h"

#include "bench.h"
#include "crc16.h"

enum { FLAG = 0x7E, ESCAPE = 0x7D, ESCAPE_BIT = 0x20, CRC_SIZE = 2 };
#define CRC_START 0xFFFFu

static uint16_t sent_crc;

bool mb_frame_read(mb_frame_reader *reader, uint8_t byte) {
    bool escaped = reader->escaped;
    reader->escaped = byte == ESCAPE;
    if (byte == FLAG) {
        if (reader->size > CRC_SIZE && reader->size <= reader->capacity) return true;
        reader->size = 0;
    } else if (byte != ESCAPE && reader->size <= reader->capacity) {
        if (reader->size < reader->capacity)
            reader->body[reader->size] = escaped ? byte ^ ESCAPE_BIT : byte;
        reader->size++;
    }
    return false;
}

uint16_t mb_frame_take(mb_frame_reader *reader) {
    uint16_t size = reader->size, crc = CRC_START;
    reader->size = 0;
    for (uint16_t i = 0; i < size; i++) crc = mb_crc16(crc, reader->body[i]);
    return crc == 0 ? size - CRC_SIZE : 0;
}

static void write_byte(uint8_t byte) {
    sent_crc = mb_crc16(sent_crc, byte);
    if (byte == FLAG || byte == ESCAPE) {
        mb_port_write(ESCAPE);
        byte ^= ESCAPE_BIT;
    }
    mb_port_write(byte);
}

void mb_frame_begin(uint8_t kind) {
    mb_port_write(FLAG);
    sent_crc = CRC_START;
    write_byte(kind);
}

void mb_frame_write(const void *data, uint16_t size) {
    const uint8_t *bytes = data;
    while (size--) write_byte(*bytes++);
}

void mb_frame_end(void) {
    uint16_t crc = sent_crc;
    write_byte(crc >> 8);
    write_byte(crc & 0xFF);
    /* Stopping a UART can cut off the two bytes that it still holds. */
    for (uint8_t i = 0; i < 3; i++) mb_port_write(FLAG);
}
