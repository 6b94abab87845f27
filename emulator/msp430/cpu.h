/* The MSP430 CPU and its memory (SLAU049, chapter 3). It knows cycles, but not time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MSP_INLINE static inline __attribute__((always_inline))

enum {
    MSP_PERIPHERALS_END = 0x0200,
    MSP_MIRROR_END = 0x0A00, /* 0x0200-0x09FF repeats the first 2 KiB of RAM */
    MSP_INFO_FLASH = 0x1000,
    MSP_RAM = 0x1100,
    MSP_RAM_END = 0x3900,
    MSP_FLASH = 0x4000,
    MSP_VECTORS = 0xFFE0,
    MSP_MEMORY_SIZE = 0x10000,
};

enum { MSP_PC, MSP_SP, MSP_SR, MSP_ZERO };

enum {
    SR_C = 0x001,
    SR_Z = 0x002,
    SR_N = 0x004,
    SR_GIE = 0x008,
    SR_CPUOFF = 0x010,
    SR_OSCOFF = 0x020,
    SR_SCG0 = 0x040,
    SR_SCG1 = 0x080,
    SR_V = 0x100,
    SR_MODE = SR_CPUOFF | SR_OSCOFF | SR_SCG0 | SR_SCG1,
};

/* Each group is in the order of its opcodes. */
typedef enum {
    MSP_MOV,
    MSP_ADD,
    MSP_ADDC,
    MSP_SUBC,
    MSP_SUB,
    MSP_CMP,
    MSP_DADD,
    MSP_BIT,
    MSP_BIC,
    MSP_BIS,
    MSP_XOR,
    MSP_AND,
    MSP_RRC,
    MSP_SWPB,
    MSP_RRA,
    MSP_SXT,
    MSP_PUSH,
    MSP_CALL,
    MSP_RETI,
    MSP_ILLEGAL,
    MSP_JNE,
    MSP_JEQ,
    MSP_JNC,
    MSP_JC,
    MSP_JN,
    MSP_JGE,
    MSP_JL,
    MSP_JMP,
} MspOperation;

/* Symbolic and absolute operands are decoded as indexed from R3, which always holds zero. */
typedef enum {
    MSP_REGISTER,
    MSP_CONSTANT,
    MSP_IMMEDIATE,
    MSP_INDIRECT,
    MSP_INCREMENT,
    MSP_INDEXED,
    MSP_MODE_COUNT,
} MspMode;

/* A decoded instruction. A lone operand counts as the source; a jump's is its target. */
typedef struct {
    int32_t handler; /* the dispatch loop's; 0 until decoded */
    uint16_t source_word, destination_word;
    uint8_t source, destination, source_mode, destination_mode;
    uint8_t operation, byte, cycles, words;
} MspOp;

/* The arithmetic flags, in the form that is cheapest to produce. */
typedef struct {
    int32_t result;    /* Z if the low half is zero; N if negative */
    uint32_t carry;    /* 0 or 1 */
    uint32_t overflow; /* V is bit 15 */
} MspFlags;

typedef enum {
    MSP_NO_FAULT,
    MSP_ILLEGAL_INSTRUCTION,
    MSP_STACK_OVERFLOW,
    MSP_NO_CODE,
} MspFault;

typedef struct {
    uint32_t r[16]; /* R2 holds the control bits only */
    MspFlags flags;
    int64_t budget;    /* cycles left in this slice */
    uint64_t deadline; /* the cycle count at which the slice ends */
    uint16_t pending;  /* one bit for each vector that requests an interrupt */
    uint16_t stack_limit;
    uint16_t instruction; /* address of the last instruction that went through msp_execute */
    uint16_t last_branch; /* address of the last computed branch, to blame for a wild jump */
    uint64_t enabled_at;  /* the cycle count just after GIE was last set by an instruction */
    MspFault fault;
    uint8_t multiplier_mode; /* low byte of the address that last took a first operand */
    /* Words below the flash that cannot be read straight from `memory`. */
    bool computed[MSP_INFO_FLASH / 2];
    union {
        uint8_t bytes[MSP_MEMORY_SIZE];
        uint16_t words[MSP_MEMORY_SIZE / 2];
    } memory;
    MspOp ops[MSP_MEMORY_SIZE / 2 + 3]; /* by address; only flash is kept decoded */
} MspCpu;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "memory is read as bytes and as words");

MspOp msp_decode(const MspCpu *cpu, uint16_t address);
/* Runs any one instruction, at r[MSP_PC]. Peripherals see its accesses at its first cycle. */
void msp_execute(MspCpu *cpu, const MspOp *op);
/* Runs at least one instruction, and on until `cycles` have passed or the slice is cut. */
void msp_run(MspCpu *cpu, int64_t cycles);
void msp_enter_interrupt(MspCpu *cpu, unsigned vector);

/* The chip around the CPU provides these two. */
uint16_t msp_bus_read(MspCpu *cpu, uint16_t address, bool byte);
void msp_bus_write(MspCpu *cpu, uint16_t address, uint16_t value, bool byte);

MSP_INLINE uint64_t msp_cycles(const MspCpu *cpu) { return cpu->deadline - (uint64_t)cpu->budget; }

/* Ends the slice at most `cycles` from the start of the current instruction. */
MSP_INLINE void msp_cut_slice(MspCpu *cpu, int64_t cycles) {
    if (cycles >= cpu->budget) return;
    cpu->deadline -= (uint64_t)(cpu->budget - cycles);
    cpu->budget = cycles;
}

MSP_INLINE bool msp_is_ram(uint32_t address) { return address - MSP_RAM < MSP_RAM_END - MSP_RAM; }

MSP_INLINE bool msp_is_plain(const MspCpu *cpu, uint32_t address) {
    return __builtin_expect(address >= MSP_INFO_FLASH, 1) || !cpu->computed[address / 2];
}

MSP_INLINE uint32_t msp_peek(const MspCpu *cpu, uint32_t address, bool byte) {
    return byte ? cpu->memory.bytes[address] : cpu->memory.words[address / 2];
}

MSP_INLINE void msp_poke(MspCpu *cpu, uint32_t address, uint32_t value, bool byte) {
    if (byte)
        cpu->memory.bytes[address] = (uint8_t)value;
    else
        cpu->memory.words[address / 2] = (uint16_t)value;
}
