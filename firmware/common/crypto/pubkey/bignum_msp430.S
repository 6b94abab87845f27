/* bignum.h for the MSP430F1611, on its hardware multiplier. No branch depends on the numbers. */
#include "msp430.inc"

#define MPY 0x0130
#define OP2 0x0138
#define RESLO 0x013a
#define RESHI 0x013c

#define SUM_END r12
#define CARRY_ADDRESS r15
#define HIGH_RESULT r14

/* 15 cycles a limb. The carry flag links one step to the next. RESLO is read by its address, as an
 * indirect read would have to wait a cycle for the multiplier. */
        .macro  multiply_limb high_in, high_out
        .word   0x4db2, OP2             /* mov @r13+, &OP2, which LLVM's assembler lacks */
        addc    &RESLO, \high_in
        mov     @HIGH_RESULT, \high_out
        adc     \high_out
        add     \high_in, offset(SUM_END)
        .set    offset, offset + 2
        .endm

/* An interrupt handler might use the multiplier, so interrupts wait: at most 980 cycles. */
        function mb_bignum_add_product
        push    r10
        mov.b   4(sp), r11              /* limbs */
        rla     r11
        add     r11, SUM_END
        each    rla, r11, r11, r11 /* a step is 16 bytes of code */
        push    sr
        dint
        mov     #2f, r10                /* also lets DINT take effect */
        sub     r11, r10
        push    r10
        mov     @r14, &MPY
        mov     #RESHI, HIGH_RESULT
        clr     r10
        clr     r11
        clrc
        ret                             /* jumps to the step that leaves `limbs` to do */
        .set    offset, -128
        .rept   32
        multiply_limb r10, r11
        multiply_limb r11, r10
        .endr
2:      adc     r10
        pop     sr
        mov     r10, 0(CARRY_ADDRESS)
        pop     r10
        ret

/* Counting destroys the carry flag, so between rounds the carry waits in r10 as a mask. */
        function mb_bignum_add_masked
        push    r10
        push    r9
        mov.b   r15, r15
        clr     r10
1:      .irp    register, r9, r11
        mov     @r13+, \register
        and     r14, \register
        .endr
        rra     r10
        addc    r9, 0(r12)
        addc    r11, 2(r12)
        subc    r10, r10
        inv     r10
        add     #4, r12
        decd    r15
        jnz     1b
        mov     r10, r12
        each    pop, r9, r10
        ret
