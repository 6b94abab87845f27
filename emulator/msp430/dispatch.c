/* The fast loop. Flash is decoded once, and each common form of an instruction has a handler of its
   own that jumps straight to the next one's. A handler that meets anything unusual, such as a
   peripheral, gives up before it has changed anything, and msp_execute runs the instruction. */
#include "msp430/alu.h"
#include "msp430/multiplier.h"

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* The state that stays in the host's registers. */
typedef struct {
    MspCpu *cpu;
    MspOp *op;
    MspFlags flags;
    int64_t budget;
} Run;

typedef enum { TO_REGISTER, TO_MEMORY, TO_PC, TO_SP, TO_SR, TO_MULTIPLIER, NO_TARGET } Target;

enum { NOP = 0x4303, CLRC = 0xC312, JUMP_TO_SELF = 0x3FFF };
enum { MOV_SR_TO_R4 = 0x4204, MOV_SR_TO_R15 = 0x420F };

MSP_INLINE uint32_t address_of(const Run *run) { return (uint32_t)(run->op - run->cpu->ops) * 2; }

MSP_INLINE uint32_t source_address(const Run *run, MspMode mode) {
    uint32_t base = run->cpu->r[run->op->source];
    return mode == MSP_INDEXED ? (uint16_t)(base + run->op->source_word) : base;
}

MSP_INLINE bool read_source(const Run *run, MspMode mode, bool byte, uint32_t *value) {
    if (mode >= MSP_INDIRECT) {
        uint32_t address = source_address(run, mode);
        *value = msp_peek(run->cpu, address, byte);
        return msp_is_plain(run->cpu, address);
    }
    *value = mode == MSP_REGISTER ? run->cpu->r[run->op->source] : run->op->source_word;
    if (byte) *value &= 0xFF;
    return true;
}

MSP_INLINE void increment_source(const Run *run, MspMode mode, bool byte) {
    uint32_t *source = &run->cpu->r[run->op->source];
    if (mode == MSP_INCREMENT) *source = (uint16_t)(*source + 2 - byte);
}

MSP_INLINE bool advance(Run *run, unsigned words, unsigned cycles) {
    run->op += words;
    run->budget -= cycles;
    return true;
}

MSP_INLINE bool branch(Run *run, uint32_t target, unsigned cycles) {
    if (UNLIKELY(target < MSP_FLASH)) run->cpu->last_branch = (uint16_t)address_of(run);
    run->op = &run->cpu->ops[target / 2];
    run->budget -= cycles;
    return true;
}

MSP_INLINE bool to_memory(Run *run, MspOperation operation, uint32_t source, bool byte) {
    MspCpu *cpu = run->cpu;
    uint32_t address = (uint16_t)(cpu->r[run->op->destination] + run->op->destination_word);
    if (UNLIKELY(msp_stores(operation) ? !msp_is_ram(address) : !msp_is_plain(cpu, address)))
        return false;
    uint32_t old = msp_peek(cpu, address, byte);
    uint32_t result = msp_compute(&run->flags, operation, source, old, byte);
    if (msp_stores(operation)) msp_poke(cpu, address, result, byte);
    return true;
}

MSP_INLINE bool to_register(Run *run, MspOperation operation, uint32_t source, bool byte,
                            bool is_stack) {
    uint32_t *destination = &run->cpu->r[run->op->destination];
    uint32_t old = byte ? *destination & 0xFF : *destination;
    uint32_t result = msp_compute(&run->flags, operation, source, old, byte);
    /* The flags may change before giving up, as neither ADD nor SUB reads them. */
    if (is_stack && UNLIKELY(result < run->cpu->stack_limit || result & 1)) return false;
    if (msp_stores(operation)) *destination = result;
    return true;
}

/* For critical sections. Sleep and waiting interrupts are left to msp_execute. */
MSP_INLINE bool to_status(Run *run, MspOperation operation, uint32_t source, unsigned cycles) {
    MspCpu *cpu = run->cpu;
    uint32_t old = msp_status(cpu, &run->flags);
    uint32_t status = msp_compute(&run->flags, operation, source, old, false);
    if (UNLIKELY((status ^ old) & SR_MODE || (status & SR_GIE && cpu->pending))) return false;
    if (status & ~old & SR_GIE) cpu->enabled_at = cpu->deadline - (uint64_t)run->budget + cycles;
    msp_set_status(cpu, &run->flags, status);
    return true;
}

MSP_INLINE bool two_operands(Run *run, MspOperation operation, MspMode mode, Target target,
                             bool byte) {
    uint32_t source;
    if (UNLIKELY(!read_source(run, mode, byte, &source))) return false;
    bool has_word = target == TO_MEMORY || target == TO_MULTIPLIER;
    unsigned cycles = msp_two_operand_cycles(mode, has_word, target == TO_PC);
    if (target == TO_MEMORY && !to_memory(run, operation, source, byte)) return false;
    increment_source(run, mode, byte);
    if (target == TO_PC) return branch(run, source, cycles);
    if (target == TO_MULTIPLIER)
        msp_multiplier_write(run->cpu, run->op->destination_word, (uint16_t)source);
    if (target == TO_SR && !to_status(run, operation, source, cycles)) return false;
    if (target == TO_REGISTER || target == TO_SP)
        if (!to_register(run, operation, source, byte, target == TO_SP)) return false;
    return advance(run, 1 + msp_extra_words(mode) + has_word, cycles);
}

MSP_INLINE bool shift(Run *run, MspOperation operation, MspMode mode, bool byte) {
    uint32_t source, address = source_address(run, mode);
    if (mode != MSP_REGISTER && UNLIKELY(!msp_is_ram(address))) return false;
    read_source(run, mode, byte, &source);
    uint32_t result = msp_compute(&run->flags, operation, source, 0, byte);
    if (mode == MSP_REGISTER)
        run->cpu->r[run->op->source] = result;
    else
        msp_poke(run->cpu, address, result, byte);
    return advance(run, 1 + msp_extra_words(mode), msp_one_operand_cycles(operation, mode));
}

MSP_INLINE bool push_or_call(Run *run, MspOperation operation, MspMode mode) {
    MspCpu *cpu = run->cpu;
    uint32_t source, top = cpu->r[MSP_SP] - 2;
    if (UNLIKELY(top < cpu->stack_limit || top >= MSP_RAM_END)) return false;
    if (UNLIKELY(!read_source(run, mode, false, &source))) return false;
    unsigned words = 1 + msp_extra_words(mode), cycles = msp_one_operand_cycles(operation, mode);
    cpu->r[MSP_SP] = top;
    msp_poke(cpu, top, operation == MSP_PUSH ? source : address_of(run) + 2 * words, false);
    return operation == MSP_PUSH ? advance(run, words, cycles) : branch(run, source, cycles);
}

MSP_INLINE bool handle(Run *run, MspOperation operation, MspMode mode, Target target, bool byte) {
    if (operation < MSP_RRC) return two_operands(run, operation, mode, target, byte);
    if (operation < MSP_PUSH) return shift(run, operation, mode, byte);
    return push_or_call(run, operation, mode);
}

static bool is_special(unsigned number) { return number == MSP_PC || number == MSP_SR; }

/* NO_TARGET if no handler can run the instruction. */
static Target target_of(const MspOp *op) {
    bool increments = op->source_mode == MSP_INCREMENT;
    if (op->source_mode != MSP_CONSTANT && is_special(op->source)) return NO_TARGET;
    if (increments && op->byte && op->source == MSP_SP) return NO_TARGET;
    if (op->operation >= MSP_RRC) {
        bool shifts_sp =
            op->operation < MSP_PUSH && op->source_mode == MSP_REGISTER && op->source == MSP_SP;
        return shifts_sp ? NO_TARGET : TO_REGISTER;
    }
    if (op->destination_mode == MSP_INDEXED) {
        if (increments && op->source == op->destination) return NO_TARGET;
        bool multiplies = op->destination == MSP_ZERO && msp_is_multiplier(op->destination_word) &&
                          op->destination_word % 2 == 0;
        return multiplies ? TO_MULTIPLIER : TO_MEMORY;
    }
    static const Target targets[] = {TO_PC, TO_SP, TO_SR, NO_TARGET};
    return op->destination <= MSP_ZERO ? targets[op->destination] : TO_REGISTER;
}

/* FORMS(X) calls X(operation, source mode, target, byte) for every form that has a handler. */
// clang-format off
#define MODES(X, operation, target, byte) \
    X(operation, REGISTER, target, byte) X(operation, CONSTANT, target, byte) \
    X(operation, IMMEDIATE, target, byte) X(operation, INDIRECT, target, byte) \
    X(operation, INCREMENT, target, byte) X(operation, INDEXED, target, byte)
#define BINARY(X, operation) \
    MODES(X, operation, REGISTER, 0) MODES(X, operation, REGISTER, 1) \
    MODES(X, operation, MEMORY, 0) MODES(X, operation, MEMORY, 1)
#define UNARY(X, operation, byte) \
    X(operation, REGISTER, REGISTER, byte) X(operation, INDIRECT, REGISTER, byte) \
    X(operation, INDEXED, REGISTER, byte)
#define LITERAL(X, operation, target) \
    X(operation, CONSTANT, target, 0) X(operation, IMMEDIATE, target, 0)
#define FORMS(X) \
    BINARY(X, MOV) BINARY(X, ADD) BINARY(X, ADDC) BINARY(X, SUBC) BINARY(X, SUB) BINARY(X, CMP) \
    BINARY(X, BIT) BINARY(X, BIC) BINARY(X, BIS) BINARY(X, XOR) BINARY(X, AND) \
    MODES(X, MOV, PC, 0) MODES(X, MOV, MULTIPLIER, 0) LITERAL(X, ADD, SP) LITERAL(X, SUB, SP) \
    X(MOV, REGISTER, SR, 0) X(BIS, REGISTER, SR, 0) LITERAL(X, BIC, SR) LITERAL(X, BIS, SR) \
    UNARY(X, RRC, 0) UNARY(X, RRC, 1) UNARY(X, RRA, 0) UNARY(X, RRA, 1) \
    UNARY(X, SWPB, 0) UNARY(X, SXT, 0) \
    UNARY(X, PUSH, 0) LITERAL(X, PUSH, REGISTER) UNARY(X, CALL, 0) LITERAL(X, CALL, REGISTER)
#define JUMPS(X) X(JNE) X(JEQ) X(JNC) X(JC) X(JN) X(JGE) X(JL) X(JMP)

/* Handlers are named by their distance from `decode`, so that zeroed memory is undecoded code. */
#define ADDRESS(label) ((const char *)(&&label))
#define OFFSET(label) (int32_t)(ADDRESS(label) - ADDRESS(decode))
#define FORM(operation, mode, target, byte) \
    ((((operation) * MSP_MODE_COUNT + (mode)) * (NO_TARGET + 1) + (target)) * 2 + (byte))
#define FORM_OFFSET(operation, mode, target, byte) \
    [FORM(MSP_##operation, MSP_##mode, TO_##target, byte)] = \
        OFFSET(operation##_##mode##_##target##byte),
#define JUMP_OFFSET(operation) [MSP_##operation - MSP_JNE] = OFFSET(operation),

#define DISPATCH goto *(ADDRESS(decode) + run.op->handler)
#define NEXT \
    if (UNLIKELY(run.budget <= 0)) goto done; \
    DISPATCH
#define FORM_HANDLER(operation, mode, target, byte) \
    operation##_##mode##_##target##byte: \
    if (UNLIKELY(!handle(&run, MSP_##operation, MSP_##mode, TO_##target, byte))) goto general; \
    NEXT;
#define JUMP_HANDLER(operation) \
    operation: \
    if (msp_jump_taken(&run.flags, MSP_##operation)) { \
        branch(&run, run.op->source_word, MSP_JUMP_CYCLES); \
        NEXT; \
    } \
    advance(&run, 1, MSP_JUMP_CYCLES); \
    NEXT;
// clang-format on

MSP_INLINE void save(const Run *run) {
    run->cpu->r[MSP_PC] = (uint16_t)address_of(run);
    run->cpu->flags = run->flags;
    run->cpu->budget = run->budget;
}

MSP_INLINE Run resume(MspCpu *cpu) {
    return (Run){cpu, &cpu->ops[cpu->r[MSP_PC] / 2], cpu->flags, cpu->budget};
}

static bool is_erased(const MspCpu *cpu, uint32_t address) {
    return cpu->memory.words[address / 2] == 0xFFFF && cpu->memory.words[address / 2 + 1] == 0xFFFF;
}

static bool is_code_in_flash(const MspCpu *cpu, uint32_t address) {
    return address >= MSP_FLASH && address < MSP_VECTORS && !is_erased(cpu, address);
}

/* Code in RAM can change at any time, so it is decoded anew each time that it runs. */
static void execute_uncached(MspCpu *cpu) {
    uint16_t address = (uint16_t)cpu->r[MSP_PC];
    if (address >= MSP_INFO_FLASH && address < MSP_RAM_END && !is_erased(cpu, address)) {
        MspOp op = msp_decode(cpu, address);
        msp_execute(cpu, &op);
    } else {
        cpu->fault = MSP_NO_CODE;
        msp_cut_slice(cpu, 0);
    }
}

#if defined(__GNUC__) && !defined(__clang__)
/* Merging the handlers' tails would defeat the host's branch predictor. */
__attribute__((optimize("no-crossjumping", "no-gcse", "no-tree-vectorize")))
#endif
void msp_run(MspCpu *cpu, int64_t cycles) {
    // cppcheck-suppress internalAstError ; it cannot parse the addresses of labels
    static const int32_t forms[FORM(MSP_JNE, 0, 0, 0)] = {FORMS(FORM_OFFSET)};
    static const int32_t jumps[] = {JUMPS(JUMP_OFFSET)};
    cpu->deadline = msp_cycles(cpu) + (uint64_t)cycles;
    cpu->budget = cycles;
    Run run = resume(cpu);
    DISPATCH;

decode:
    if (!is_code_in_flash(cpu, address_of(&run))) {
        save(&run);
        execute_uncached(cpu);
        run = resume(cpu);
        NEXT;
    }
    MspOp *op = run.op;
    *op = msp_decode(cpu, (uint16_t)address_of(&run));
    op->handler = op->operation >= MSP_JNE
                      ? jumps[op->operation - MSP_JNE]
                      : forms[FORM(op->operation, op->source_mode, target_of(op), op->byte)];
    uint32_t word = msp_peek(cpu, address_of(&run), false);
    if (word == NOP) op->handler = OFFSET(nop);
    if (word == CLRC) op->handler = OFFSET(clear_carry);
    if (word == JUMP_TO_SELF) op->handler = OFFSET(jump_to_self);
    if (word >= MOV_SR_TO_R4 && word <= MOV_SR_TO_R15) op->handler = OFFSET(copy_status);
    if (!op->handler) op->handler = OFFSET(general);
    DISPATCH;

general:
    save(&run);
    msp_execute(cpu, run.op);
    run = resume(cpu);
    NEXT;

copy_status:
    cpu->r[run.op->destination] = msp_status(cpu, &run.flags);
    advance(&run, 1, 1);
    NEXT;

clear_carry:
    run.flags.carry = 0;
    advance(&run, 1, 1);
    NEXT;

nop:
    advance(&run, 1, 1);
    NEXT;

jump_to_self:
    run.budget = -(run.budget % MSP_JUMP_CYCLES);
    goto done;

    FORMS(FORM_HANDLER)
    JUMPS(JUMP_HANDLER)

done:
    save(&run);
}
