/* The hardware multiplier (SLAU049, chapter 7). Its whole state is its registers. */
#pragma once

#include "msp430/cpu.h"

enum { MPY = 0x130, MPYS = 0x132, MAC = 0x134, MACS = 0x136 };
enum { OP2 = 0x138, RESLO = 0x13A, RESHI = 0x13C, SUMEXT = 0x13E };

MSP_INLINE bool msp_is_multiplier(uint32_t address) { return address >= MPY && address < SUMEXT; }

MSP_INLINE void msp_multiply(MspCpu *cpu, uint16_t second) {
    uint16_t *words = cpu->memory.words, first = words[MPY / 2];
    bool is_signed = cpu->multiplier_mode & 2, accumulates = cpu->multiplier_mode & 4;
    uint32_t product =
        is_signed ? (uint32_t)((int16_t)first * (int16_t)second) : (uint32_t)first * second;
    uint32_t result = product;
    if (accumulates) result += words[RESLO / 2] + ((uint32_t)words[RESHI / 2] << 16);
    words[RESLO / 2] = (uint16_t)result;
    words[RESHI / 2] = (uint16_t)(result >> 16);
    words[SUMEXT / 2] = is_signed ? (result >> 31) * 0xFFFF : result < product;
}

MSP_INLINE void msp_multiplier_write(MspCpu *cpu, uint32_t address, uint16_t value) {
    uint16_t *words = cpu->memory.words;
    if (address < OP2) {
        cpu->multiplier_mode = (uint8_t)address;
        words[MPY / 2] = words[MPYS / 2] = words[MAC / 2] = words[MACS / 2] = value;
        return;
    }
    words[address / 2] = value;
    if (address == OP2) msp_multiply(cpu, value);
}
