/* The general form of every instruction: peripherals, the PC and SR as operands, and faults. */
#include "msp430/alu.h"

typedef struct {
    MspMode mode;
    uint16_t where; /* a register's number, a constant or an address */
} Operand;

static void fail(MspCpu *cpu, MspFault fault) {
    cpu->fault = fault;
    msp_cut_slice(cpu, 0);
}

static uint16_t read_status(const MspCpu *cpu) { return msp_status(cpu, &cpu->flags); }

static void write_status(MspCpu *cpu, uint16_t status) {
    bool mode_changes = (status ^ cpu->r[MSP_SR]) & SR_MODE;
    msp_set_status(cpu, &cpu->flags, status);
    if (mode_changes || (status & SR_GIE && cpu->pending)) msp_cut_slice(cpu, 0);
}

/* Only growth past the limit is an overflow: a thread may keep its stack among the variables. */
static void move_stack(MspCpu *cpu, uint16_t pointer) {
    if (pointer < cpu->stack_limit && cpu->r[MSP_SP] >= cpu->stack_limit)
        fail(cpu, MSP_STACK_OVERFLOW);
    cpu->r[MSP_SP] = pointer & ~1u;
}

MSP_INLINE uint16_t load(MspCpu *cpu, uint16_t address, bool byte) {
    if (msp_is_plain(cpu, address)) return (uint16_t)msp_peek(cpu, address, byte);
    return msp_bus_read(cpu, address, byte);
}

MSP_INLINE void store(MspCpu *cpu, uint16_t address, uint16_t value, bool byte) {
    if (msp_is_ram(address))
        msp_poke(cpu, address, value, byte);
    else
        msp_bus_write(cpu, address, value, byte);
}

static void push(MspCpu *cpu, uint16_t value, bool byte) {
    move_stack(cpu, (uint16_t)(cpu->r[MSP_SP] - 2));
    if (!cpu->fault) store(cpu, (uint16_t)cpu->r[MSP_SP], value, byte);
}

static uint16_t pop(MspCpu *cpu) {
    uint16_t address = (uint16_t)cpu->r[MSP_SP];
    cpu->r[MSP_SP] = (uint16_t)(address + 2);
    return load(cpu, address, false);
}

MSP_INLINE Operand locate(MspCpu *cpu, MspMode mode, unsigned number, uint16_t word, bool byte) {
    uint16_t base = (uint16_t)cpu->r[number];
    switch (mode) {
    case MSP_REGISTER: return (Operand){MSP_REGISTER, (uint16_t)number};
    case MSP_CONSTANT:
    case MSP_IMMEDIATE: return (Operand){MSP_CONSTANT, word};
    case MSP_INCREMENT:
        cpu->r[number] = (uint16_t)(base + (byte && number != MSP_SP ? 1 : 2));
        return (Operand){MSP_INDIRECT, base};
    default: return (Operand){MSP_INDIRECT, (uint16_t)(base + word)};
    }
}

MSP_INLINE uint16_t fetch(MspCpu *cpu, Operand operand, bool byte) {
    if (operand.mode == MSP_INDIRECT) return load(cpu, operand.where, byte);
    uint32_t value = operand.mode == MSP_CONSTANT ? operand.where
                     : operand.where == MSP_SR    ? read_status(cpu)
                                                  : cpu->r[operand.where];
    return (uint16_t)(value & msp_mask(byte));
}

static void branch(MspCpu *cpu, uint16_t target) {
    cpu->last_branch = cpu->instruction;
    cpu->r[MSP_PC] = target & ~1u;
}

static void write_register(MspCpu *cpu, const MspOp *op, unsigned number, uint16_t value) {
    if (number == MSP_PC) {
        branch(cpu, value);
    } else if (number == MSP_SP) {
        if (op->operation == MSP_MOV) cpu->r[MSP_SP] = value; /* a switch of stacks */
        move_stack(cpu, value);
    } else if (number == MSP_SR) {
        if (value & ~cpu->r[MSP_SR] & SR_GIE) cpu->enabled_at = msp_cycles(cpu) + op->cycles;
        write_status(cpu, value);
    } else if (number != MSP_ZERO) {
        cpu->r[number] = value;
    }
}

static void operate(MspCpu *cpu, const MspOp *op, Operand operand, uint16_t source) {
    uint16_t destination = 0;
    if (op->operation < MSP_RRC) {
        operand = locate(cpu, op->destination_mode, op->destination, op->destination_word, false);
        if (op->operation != MSP_MOV) destination = fetch(cpu, operand, op->byte);
    }
    uint16_t result =
        (uint16_t)msp_compute(&cpu->flags, op->operation, source, destination, op->byte);
    if (!msp_stores(op->operation)) return;
    if (operand.mode == MSP_INDIRECT) store(cpu, operand.where, result, op->byte);
    if (operand.mode == MSP_REGISTER) write_register(cpu, op, operand.where, result);
}

static void execute_with_operands(MspCpu *cpu, const MspOp *op) {
    Operand operand = locate(cpu, op->source_mode, op->source, op->source_word, op->byte);
    uint16_t source = fetch(cpu, operand, op->byte);
    cpu->r[MSP_PC] = (uint16_t)(cpu->instruction + 2 * op->words);
    if (op->operation == MSP_PUSH) {
        push(cpu, source, op->byte);
    } else if (op->operation == MSP_CALL) {
        push(cpu, (uint16_t)cpu->r[MSP_PC], false);
        branch(cpu, source);
    } else {
        operate(cpu, op, operand, source);
    }
}

void msp_execute(MspCpu *cpu, const MspOp *op) {
    cpu->instruction = (uint16_t)cpu->r[MSP_PC];
    cpu->r[MSP_PC] = (uint16_t)(cpu->instruction + 2);
    if (op->operation < MSP_RETI) {
        execute_with_operands(cpu, op);
    } else if (op->operation == MSP_RETI) {
        write_status(cpu, pop(cpu));
        branch(cpu, pop(cpu));
    } else if (op->operation == MSP_ILLEGAL) {
        fail(cpu, MSP_ILLEGAL_INSTRUCTION);
    } else if (msp_jump_taken(&cpu->flags, op->operation)) {
        branch(cpu, op->source_word);
    }
    cpu->budget -= op->cycles;
}

void msp_enter_interrupt(MspCpu *cpu, unsigned vector) {
    cpu->instruction = (uint16_t)cpu->r[MSP_PC];
    push(cpu, cpu->instruction, false);
    push(cpu, read_status(cpu), false);
    write_status(cpu, cpu->r[MSP_SR] & SR_SCG0);
    branch(cpu, cpu->memory.words[MSP_VECTORS / 2 + vector]);
    cpu->budget -= MSP_INTERRUPT_CYCLES;
}
