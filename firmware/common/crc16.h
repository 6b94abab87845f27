/* One step of the CRC with polynomial 0x1021, most significant bit first. */
#ifndef MB_CRC16_H
#define MB_CRC16_H

#include <stdint.h>

static inline uint16_t mb_crc16(uint16_t crc, uint8_t byte) {
    uint8_t top = (uint8_t)(crc >> 8) ^ byte;
    top ^= top >> 4;
    return (uint16_t)(crc << 8 ^ (uint16_t)top << 12 ^ (uint16_t)top << 5 ^ top);
}

#endif
