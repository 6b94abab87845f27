/* Turns instruction words into MspOp (SLAU049, sections 3.3 and 3.4). */
#include "msp430/alu.h"

/* Takes the next word of the instruction as an offset from `*base`. */
static uint16_t take_offset(const MspCpu *cpu, uint16_t address, MspOp *op, uint8_t *base) {
    uint16_t position = (uint16_t)(address + 2 * op->words++);
    uint16_t offset = cpu->memory.words[position / 2];
    if (*base == MSP_PC) offset += position;
    if (*base == MSP_PC || *base == MSP_SR) *base = MSP_ZERO;
    return offset;
}

static void decode_source(const MspCpu *cpu, uint16_t address, MspOp *op, unsigned number,
                          unsigned bits) {
    static const uint8_t modes[] = {MSP_REGISTER, MSP_INDEXED, MSP_INDIRECT, MSP_INCREMENT};
    static const uint16_t from_r3[] = {0, 1, 2, 0xFFFF}, from_r2[] = {0, 0, 4, 8};
    op->source = (uint8_t)number;
    op->source_mode = modes[bits];
    if (number == MSP_ZERO || (number == MSP_SR && bits >= 2)) {
        op->source_mode = MSP_CONSTANT;
        op->source_word = number == MSP_ZERO ? from_r3[bits] : from_r2[bits];
    } else if (op->source_mode == MSP_INDEXED) {
        op->source_word = take_offset(cpu, address, op, &op->source);
    } else if (op->source_mode == MSP_INCREMENT && number == MSP_PC) {
        op->source_mode = MSP_IMMEDIATE;
        op->source = MSP_ZERO;
        op->source_word = take_offset(cpu, address, op, &op->source);
    }
}

static void decode_two_operands(const MspCpu *cpu, uint16_t address, MspOp *op, uint16_t word) {
    bool to_memory = word & 0x80;
    op->operation = (uint8_t)(MSP_MOV + (word >> 12) - 4);
    decode_source(cpu, address, op, word >> 8 & 15, word >> 4 & 3);
    op->destination = word & 15;
    op->destination_mode = to_memory ? MSP_INDEXED : MSP_REGISTER;
    op->cycles = (uint8_t)msp_two_operand_cycles(op->source_mode, to_memory,
                                                 !to_memory && op->destination == MSP_PC);
    if (to_memory) op->destination_word = take_offset(cpu, address, op, &op->destination);
}

static void decode_one_operand(const MspCpu *cpu, uint16_t address, MspOp *op, uint16_t word) {
    op->operation = (uint8_t)(MSP_RRC + (word >> 7 & 7));
    if (op->operation == MSP_RETI) {
        op->cycles = MSP_RETI_CYCLES;
        if (word != 0x1300) op->operation = MSP_ILLEGAL;
        return;
    }
    bool word_only =
        op->operation == MSP_SWPB || op->operation == MSP_SXT || op->operation == MSP_CALL;
    if (word_only && op->byte) op->operation = MSP_ILLEGAL;
    decode_source(cpu, address, op, word & 15, word >> 4 & 3);
    op->cycles = (uint8_t)msp_one_operand_cycles(op->operation, op->source_mode);
    /* PUSH and CALL lower SP before they add the index to it. mspgcc's code relies on this. */
    if (op->operation >= MSP_PUSH && op->source == MSP_SP && op->source_mode == MSP_INDEXED)
        op->source_word -= 2;
}

MspOp msp_decode(const MspCpu *cpu, uint16_t address) {
    uint16_t word = cpu->memory.words[address / 2];
    MspOp op = {.operation = MSP_ILLEGAL, .byte = word >> 6 & 1, .words = 1};
    if (word >= 0x4000) {
        decode_two_operands(cpu, address, &op, word);
    } else if (word >= 0x2000) {
        op.operation = (uint8_t)(MSP_JNE + (word >> 10 & 7));
        op.source_word = (uint16_t)(address + 2 + 2 * ((word & 0x1FF) - (word & 0x200)));
        op.cycles = MSP_JUMP_CYCLES;
    } else if (word >> 10 == 4) {
        decode_one_operand(cpu, address, &op, word);
    }
    return op;
}
