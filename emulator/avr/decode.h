/* Flash, decoded once: one entry for every word, so that a jump may land anywhere. */
#pragma once

#include "core/buffer.h"

/* Each has a function op_NAME in arithmetic.h or transfer.h. */
/* clang-format off */
#define OPERATIONS(X) \
    X(illegal) X(outside) X(nop) X(mov) X(movw) X(ldi) \
    X(add) X(adc) X(sub) X(sbc) X(subi) X(sbci) X(cp) X(cpc) X(cpi) X(neg) X(adiw) X(sbiw) \
    X(and) X(andi) X(or) X(ori) X(eor) X(com) X(inc) X(dec) X(asr) X(lsr) X(ror) X(swap) \
    X(mul) X(muls) X(mulsu) X(fmul) X(fmuls) X(fmulsu) X(bst) X(bld) X(bset) X(bclr) X(sei) X(cli) \
    X(ldd) X(ld_inc) X(ld_dec) X(std) X(st_inc) X(st_dec) X(lds) X(sts) X(lds_ram) X(sts_ram) \
    X(lpm) X(lpm_inc) X(elpm) X(elpm_inc) X(push) X(pop) \
    X(in) X(out) X(in_sreg) X(out_sreg) X(sbi) X(cbi) X(sbic) X(sbis) X(sbrc) X(sbrs) X(cpse) \
    X(breq) X(brne) X(brcs) X(brcc) X(brlt) X(brge) X(brbs) X(brbc) \
    X(rjmp) X(jmp) X(ijmp) X(rcall) X(call) X(icall) X(ret) X(reti) \
    X(sleep) X(halt) X(wdr) X(spm)
/* clang-format on */

#define AS_OPERATION(a) OP_##a,
enum { OPERATIONS(AS_OPERATION) OPERATION_COUNT };

typedef struct {
    uint16_t handler; /* this operation, or past those a sequence that starts with it */
    uint8_t d;        /* the register or I/O address that is written or tested */
    uint8_t r;        /* the other register, the pointer register, or a mask */
    int32_t k;        /* a constant, an address, or the distance of a jump or skip in entries */
} Instruction;

typedef struct {
    uint32_t words; /* three `outside` entries follow; jumps that leave the program go there */
    Instruction at[];
} Code;

Code *avr_decode(const Buffer *flash);
/* The first operation of a handler. */
unsigned avr_operation(unsigned handler);
