/* Encodings are those of the AVR Instruction Set Manual. */
#include "avr/decode.h"
#include "avr/fusion.h"
#include "avr/registers.h"

#include <stdbool.h>

/* clang-format off */
typedef enum {
    NONE, RD, RD_RR, RD_CONSTANT, RD_BIT, PAIR_PAIR, HIGH_HIGH, MIDDLE_MIDDLE, PAIR_CONSTANT,
    RD_X, RD_Y, RD_Z, RD_DISPLACED, RD_ADDRESS, RD_IO, IO_BIT, FLAG, BRANCH, RELATIVE, ABSOLUTE,
} Operands;

static const struct {
    uint16_t mask, pattern;
    uint8_t operation, operands;
} ENCODINGS[] = {
    {0xF000, 0xE000, OP_ldi, RD_CONSTANT},  {0xF000, 0x3000, OP_cpi, RD_CONSTANT},
    {0xF000, 0x4000, OP_sbci, RD_CONSTANT}, {0xF000, 0x5000, OP_subi, RD_CONSTANT},
    {0xF000, 0x6000, OP_ori, RD_CONSTANT},  {0xF000, 0x7000, OP_andi, RD_CONSTANT},
    {0xD200, 0x8000, OP_ldd, RD_DISPLACED}, {0xD200, 0x8200, OP_std, RD_DISPLACED},
    {0xFF00, 0x0100, OP_movw, PAIR_PAIR},   {0xFC00, 0x2C00, OP_mov, RD_RR},
    {0xFC00, 0x0400, OP_cpc, RD_RR},        {0xFC00, 0x0800, OP_sbc, RD_RR},
    {0xFC00, 0x0C00, OP_add, RD_RR},        {0xFC00, 0x1000, OP_cpse, RD_RR},
    {0xFC00, 0x1400, OP_cp, RD_RR},         {0xFC00, 0x1800, OP_sub, RD_RR},
    {0xFC00, 0x1C00, OP_adc, RD_RR},        {0xFC00, 0x2000, OP_and, RD_RR},
    {0xFC00, 0x2400, OP_eor, RD_RR},        {0xFC00, 0x2800, OP_or, RD_RR},
    {0xF000, 0xC000, OP_rjmp, RELATIVE},    {0xF000, 0xD000, OP_rcall, RELATIVE},
    {0xFC07, 0xF001, OP_breq, BRANCH},      {0xFC07, 0xF401, OP_brne, BRANCH},
    {0xFC07, 0xF000, OP_brcs, BRANCH},      {0xFC07, 0xF400, OP_brcc, BRANCH},
    {0xFC07, 0xF004, OP_brlt, BRANCH},      {0xFC07, 0xF404, OP_brge, BRANCH},
    {0xFC00, 0xF000, OP_brbs, BRANCH},      {0xFC00, 0xF400, OP_brbc, BRANCH},
    {0xFE0F, 0x9000, OP_lds, RD_ADDRESS},   {0xFE0F, 0x9200, OP_sts, RD_ADDRESS},
    {0xFE0F, 0x900F, OP_pop, RD},           {0xFE0F, 0x920F, OP_push, RD},
    {0xFE0E, 0x940C, OP_jmp, ABSOLUTE},     {0xFE0E, 0x940E, OP_call, ABSOLUTE},
    {0xFE0F, 0x900C, OP_ldd, RD_X},         {0xFE0F, 0x920C, OP_std, RD_X},
    {0xFE0F, 0x900D, OP_ld_inc, RD_X},      {0xFE0F, 0x920D, OP_st_inc, RD_X},
    {0xFE0F, 0x900E, OP_ld_dec, RD_X},      {0xFE0F, 0x920E, OP_st_dec, RD_X},
    {0xFE0F, 0x9009, OP_ld_inc, RD_Y},      {0xFE0F, 0x9209, OP_st_inc, RD_Y},
    {0xFE0F, 0x900A, OP_ld_dec, RD_Y},      {0xFE0F, 0x920A, OP_st_dec, RD_Y},
    {0xFE0F, 0x9001, OP_ld_inc, RD_Z},      {0xFE0F, 0x9201, OP_st_inc, RD_Z},
    {0xFE0F, 0x9002, OP_ld_dec, RD_Z},      {0xFE0F, 0x9202, OP_st_dec, RD_Z},
    {0xFE0F, 0x9004, OP_lpm, RD},           {0xFE0F, 0x9005, OP_lpm_inc, RD},
    {0xFE0F, 0x9006, OP_elpm, RD},          {0xFE0F, 0x9007, OP_elpm_inc, RD},
    {0xFFFF, 0x95C8, OP_lpm, NONE},         {0xFFFF, 0x95D8, OP_elpm, NONE},
    {0xFE0F, 0x9400, OP_com, RD},           {0xFE0F, 0x9401, OP_neg, RD},
    {0xFE0F, 0x9402, OP_swap, RD},          {0xFE0F, 0x9403, OP_inc, RD},
    {0xFE0F, 0x9405, OP_asr, RD},           {0xFE0F, 0x9406, OP_lsr, RD},
    {0xFE0F, 0x9407, OP_ror, RD},           {0xFE0F, 0x940A, OP_dec, RD},
    {0xFF00, 0x9600, OP_adiw, PAIR_CONSTANT}, {0xFF00, 0x9700, OP_sbiw, PAIR_CONSTANT},
    {0xFE0F, 0xB60F, OP_in_sreg, RD},       {0xFE0F, 0xBE0F, OP_out_sreg, RD},
    {0xF800, 0xB000, OP_in, RD_IO},         {0xF800, 0xB800, OP_out, RD_IO},
    {0xFF00, 0x9800, OP_cbi, IO_BIT},       {0xFF00, 0x9900, OP_sbic, IO_BIT},
    {0xFF00, 0x9A00, OP_sbi, IO_BIT},       {0xFF00, 0x9B00, OP_sbis, IO_BIT},
    {0xFE08, 0xF800, OP_bld, RD_BIT},       {0xFE08, 0xFA00, OP_bst, RD_BIT},
    {0xFE08, 0xFC00, OP_sbrc, RD_BIT},      {0xFE08, 0xFE00, OP_sbrs, RD_BIT},
    {0xFFFF, 0x9478, OP_sei, NONE},         {0xFFFF, 0x94F8, OP_cli, NONE},
    {0xFF8F, 0x9408, OP_bset, FLAG},        {0xFF8F, 0x9488, OP_bclr, FLAG},
    {0xFC00, 0x9C00, OP_mul, RD_RR},        {0xFF00, 0x0200, OP_muls, HIGH_HIGH},
    {0xFF88, 0x0300, OP_mulsu, MIDDLE_MIDDLE}, {0xFF88, 0x0308, OP_fmul, MIDDLE_MIDDLE},
    {0xFF88, 0x0380, OP_fmuls, MIDDLE_MIDDLE}, {0xFF88, 0x0388, OP_fmulsu, MIDDLE_MIDDLE},
    {0xFFFF, 0x9409, OP_ijmp, NONE},        {0xFFFF, 0x9509, OP_icall, NONE},
    {0xFFFF, 0x9508, OP_ret, NONE},         {0xFFFF, 0x9518, OP_reti, NONE},
    {0xFFFF, 0x9588, OP_sleep, NONE},       {0xFFFF, 0x9598, OP_halt, NONE},
    {0xFFFF, 0x95A8, OP_wdr, NONE},         {0xFFFF, 0x95E8, OP_spm, NONE},
    {0xFFFF, 0x0000, OP_nop, NONE},         {0x0000, 0x0000, OP_illegal, NONE},
};
/* clang-format on */

/* In the order of the interpreter's handlers. */
#define ROW1(a) {1, {OP_##a}},
#define ROW2(a, b) {2, {OP_##a, OP_##b}},
#define ROW3(a, b, c) {3, {OP_##a, OP_##b, OP_##c}},
#define ROW4(a, b, c, d) {4, {OP_##a, OP_##b, OP_##c, OP_##d}},
static const struct {
    uint8_t length, operations[4];
} SEQUENCES[] = {EACH_SEQUENCE(ROW)};
enum { SEQUENCE_COUNT = sizeof SEQUENCES / sizeof *SEQUENCES };

unsigned avr_operation(unsigned handler) { return SEQUENCES[handler].operations[0]; }

static unsigned word_at(const Buffer *flash, uint32_t at) {
    return 2 * at + 1 < flash->size ? flash->data[2 * at] | flash->data[2 * at + 1] << 8 : 0xFFFF;
}

static int length_of(unsigned word) {
    return (word & 0xFC0F) == 0x9000 || (word & 0xFE0C) == 0x940C ? 2 : 1;
}

static int sign_extended(unsigned value, unsigned bits) {
    return (int)(value & ((1u << bits) - 1)) - (int)((value & 1u << (bits - 1)) << 1);
}

/* The program counter wraps at 16 bits. */
static int32_t distance(const Code *code, uint32_t from, uint32_t to) {
    to &= 0xFFFF;
    return (int32_t)(to < code->words ? to : code->words) - (int32_t)from;
}

static Instruction with_operands(Operands operands, unsigned w, unsigned next, const Code *code,
                                 uint32_t at) {
    unsigned d = w >> 4 & 31, bit = 1u << (w & 7);
    int skip = 1 + length_of(next);
    switch (operands) {
    case RD: return (Instruction){0, d, 0, 0};
    case RD_RR: return (Instruction){0, d, (w >> 5 & 16) | (w & 15), skip};
    case RD_CONSTANT: return (Instruction){0, d | 16, (w >> 4 & 0xF0) | (w & 15), 0};
    case RD_BIT: return (Instruction){0, d, bit, skip};
    case PAIR_PAIR: return (Instruction){0, 2 * (d & 15), 2 * (w & 15), 0};
    case HIGH_HIGH: return (Instruction){0, d | 16, (w & 15) | 16, 0};
    case MIDDLE_MIDDLE: return (Instruction){0, (d & 7) | 16, (w & 7) | 16, 0};
    case PAIR_CONSTANT: return (Instruction){0, 24 + 2 * (d & 3), (w >> 2 & 0x30) | (w & 15), 0};
    case RD_X: return (Instruction){0, d, 26, 0};
    case RD_Y: return (Instruction){0, d, 28, 0};
    case RD_Z: return (Instruction){0, d, 30, 0};
    case RD_DISPLACED:
        return (Instruction){0, d, w & 8 ? 28 : 30, (w >> 8 & 32) | (w >> 7 & 24) | (w & 7)};
    case RD_ADDRESS: return (Instruction){0, d, 0, next};
    case RD_IO: return (Instruction){0, d, 0, IO_START + ((w >> 5 & 0x30) | (w & 15))};
    case IO_BIT: return (Instruction){0, IO_START + (w >> 3 & 31), bit, skip};
    case FLAG: return (Instruction){0, 0, 1u << (d & 7), 0};
    case BRANCH:
        return (Instruction){0, 0, bit, distance(code, at, at + 1 + sign_extended(w >> 3, 7))};
    case RELATIVE: return (Instruction){0, 0, 0, distance(code, at, at + 1 + sign_extended(w, 12))};
    case ABSOLUTE: return (Instruction){0, 0, 0, distance(code, at, next)};
    default: return (Instruction){0};
    }
}

static Instruction decode_one(const Buffer *flash, const Code *code, uint32_t at) {
    unsigned word = word_at(flash, at), next = word_at(flash, at + 1), row = 0;
    if (word == 0xFFFF) return (Instruction){.handler = OP_outside};
    while ((word & ENCODINGS[row].mask) != ENCODINGS[row].pattern) row++;
    Instruction instruction = with_operands(ENCODINGS[row].operands, word, next, code, at);
    instruction.handler = ENCODINGS[row].operation;
    if (ENCODINGS[row].operands == RD_ADDRESS && next >= RAM_START && next < RAM_END)
        instruction.handler = instruction.handler == OP_lds ? OP_lds_ram : OP_sts_ram;
    return instruction;
}

static bool starts_at(const Buffer *flash, const Code *code, unsigned sequence, uint32_t at) {
    for (unsigned i = 0; i < SEQUENCES[sequence].length; i++) {
        if (code->at[at].handler != SEQUENCES[sequence].operations[i]) return false;
        at += length_of(word_at(flash, at));
    }
    return true;
}

/* Gives each entry the longest sequence that starts there. */
static void fuse(const Buffer *flash, Code *code) {
    /* Chains of the sequences that share their first two operations, longest first. */
    uint16_t heads[OPERATION_COUNT][OPERATION_COUNT] = {{0}}, links[SEQUENCE_COUNT] = {0};
    for (unsigned i = OPERATION_COUNT; i < SEQUENCE_COUNT; i++) {
        uint16_t *head = &heads[SEQUENCES[i].operations[0]][SEQUENCES[i].operations[1]];
        links[i] = *head;
        *head = i;
    }
    for (uint32_t at = 0; at < code->words; at++) {
        Instruction *first = &code->at[at];
        unsigned sequence = heads[first->handler][first[length_of(word_at(flash, at))].handler];
        while (sequence && !starts_at(flash, code, sequence, at)) sequence = links[sequence];
        if (sequence) first->handler = sequence;
    }
}

Code *avr_decode(const Buffer *flash) {
    uint32_t words = flash->size / 2;
    Code *code = allocate_zeroed(sizeof *code + (words + 3) * sizeof(Instruction));
    code->words = words;
    for (uint32_t at = 0; at < words + 3; at++) code->at[at] = decode_one(flash, code, at);
    fuse(flash, code);
    return code;
}
