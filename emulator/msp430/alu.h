/* What each instruction computes and costs. The dispatch loop calls these with constant operations
   and modes, so that each of its handlers keeps only its own case. */
#pragma once

#include "msp430/cpu.h"

enum { MSP_JUMP_CYCLES = 2, MSP_RETI_CYCLES = 5, MSP_INTERRUPT_CYCLES = 6 };

/* SLAU049, table 3-16. */
MSP_INLINE unsigned msp_two_operand_cycles(MspMode source, bool to_memory, bool to_pc) {
    static const uint8_t to_register[MSP_MODE_COUNT] = {1, 1, 2, 2, 2, 3};
    static const uint8_t branch[MSP_MODE_COUNT] = {2, 2, 3, 2, 3, 3};
    return to_pc ? branch[source] : to_register[source] + 3u * to_memory;
}

/* SLAU049, table 3-15. */
MSP_INLINE unsigned msp_one_operand_cycles(MspOperation operation, MspMode mode) {
    static const uint8_t shift[MSP_MODE_COUNT] = {1, 1, 3, 3, 3, 4};
    static const uint8_t push[MSP_MODE_COUNT] = {3, 3, 4, 4, 5, 5};
    static const uint8_t call[MSP_MODE_COUNT] = {4, 4, 5, 4, 5, 5};
    return operation == MSP_PUSH ? push[mode] : operation == MSP_CALL ? call[mode] : shift[mode];
}

MSP_INLINE unsigned msp_extra_words(MspMode mode) {
    return mode == MSP_IMMEDIATE || mode == MSP_INDEXED;
}

MSP_INLINE uint32_t msp_mask(bool byte) { return byte ? 0xFF : 0xFFFF; }

MSP_INLINE bool msp_stores(MspOperation operation) {
    return operation != MSP_CMP && operation != MSP_BIT;
}

MSP_INLINE uint32_t msp_set_flags(MspFlags *flags, uint32_t result, uint32_t carry,
                                  uint32_t overflow, bool byte) {
    flags->result = byte ? (int8_t)result : (int16_t)result;
    flags->carry = carry;
    flags->overflow = byte ? overflow << 8 : overflow;
    return result & msp_mask(byte);
}

MSP_INLINE uint16_t msp_status(const MspCpu *cpu, const MspFlags *flags) {
    return (uint16_t)(cpu->r[MSP_SR] | flags->carry | ((uint16_t)flags->result ? 0 : SR_Z) |
                      (flags->result < 0 ? SR_N : 0) | (flags->overflow & 0x8000 ? SR_V : 0));
}

MSP_INLINE void msp_set_status(MspCpu *cpu, MspFlags *flags, uint32_t status) {
    cpu->r[MSP_SR] = status & (SR_GIE | SR_MODE);
    flags->carry = status & SR_C;
    flags->result = (status & SR_N ? INT32_MIN : 0) | !(status & SR_Z);
    flags->overflow = status & SR_V ? 0x8000 : 0;
}

MSP_INLINE uint32_t msp_add(MspFlags *flags, uint32_t a, uint32_t b, uint32_t carry, bool byte) {
    uint32_t sum = a + b + carry;
    return msp_set_flags(flags, sum, sum >> (byte ? 8 : 16), (a ^ sum) & (b ^ sum), byte);
}

MSP_INLINE uint32_t msp_logic(MspFlags *flags, uint32_t result, uint32_t overflow, bool byte) {
    return msp_set_flags(flags, result, result != 0, overflow, byte);
}

static inline uint32_t msp_decimal_add(MspFlags *flags, uint32_t a, uint32_t b, bool byte) {
    uint32_t sum = 0, carry = flags->carry;
    for (unsigned shift = 0; shift < (byte ? 8u : 16u); shift += 4) {
        uint32_t digit = (a >> shift & 15) + (b >> shift & 15) + carry;
        carry = digit > 9;
        sum |= ((digit + 6 * carry) & 15) << shift;
    }
    return msp_set_flags(flags, sum, carry, 0, byte);
}

/* The operands come masked to their width. One-operand instructions use `source` alone. */
MSP_INLINE uint32_t msp_compute(MspFlags *flags, MspOperation operation, uint32_t source,
                                uint32_t destination, bool byte) {
    uint32_t inverse = source ^ msp_mask(byte), sign = byte ? 0x80 : 0x8000;
    switch (operation) {
    case MSP_ADD: return msp_add(flags, source, destination, 0, byte);
    case MSP_ADDC: return msp_add(flags, source, destination, flags->carry, byte);
    case MSP_SUBC: return msp_add(flags, inverse, destination, flags->carry, byte);
    case MSP_SUB:
    case MSP_CMP: return msp_add(flags, inverse, destination, 1, byte);
    case MSP_DADD: return msp_decimal_add(flags, source, destination, byte);
    case MSP_BIT:
    case MSP_AND: return msp_logic(flags, source & destination, 0, byte);
    case MSP_BIC: return destination & ~source;
    case MSP_BIS: return destination | source;
    case MSP_XOR: return msp_logic(flags, source ^ destination, source & destination, byte);
    case MSP_RRC:
        return msp_set_flags(flags, source >> 1 | flags->carry * sign, source & 1, 0, byte);
    case MSP_RRA: return msp_set_flags(flags, source >> 1 | (source & sign), source & 1, 0, byte);
    case MSP_SWPB: return __builtin_bswap16((uint16_t)source);
    case MSP_SXT: return msp_logic(flags, (uint16_t)(int8_t)source, 0, false);
    default: return source;
    }
}

MSP_INLINE bool msp_jump_taken(const MspFlags *flags, MspOperation operation) {
    bool zero = (uint16_t)flags->result == 0, negative = flags->result < 0;
    bool overflow = flags->overflow >> 15 & 1;
    switch (operation) {
    case MSP_JNE: return !zero;
    case MSP_JEQ: return zero;
    case MSP_JNC: return !flags->carry;
    case MSP_JC: return flags->carry;
    case MSP_JN: return negative;
    case MSP_JGE: return negative == overflow;
    case MSP_JL: return negative != overflow;
    default: return true;
    }
}
