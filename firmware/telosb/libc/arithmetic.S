/* The MSP430 EABI's helper functions (SLAA534) that clang calls for integer arithmetic.
 * Arguments start at r12, low word first; r11 to r15 are free. */
#include <msp430f1611.h>

#include "function.inc"

/* An interrupt handler may multiply too, so interrupts are off while the multiplier holds
 * a value. `dint` acts one instruction late. `reti` restores them and returns, in one. */
function __mspabi_mpyi_hw
        push    sr
        dint
        nop
        mov     r12, &MPY_
        mov     r13, &OP2_
        mov     &RESLO_, r12
        reti
end_function __mspabi_mpyi_hw

function __mspabi_mpyl_hw
        push    sr
        dint
        mov     r13, r11
        mov     r12, &MPY_
        mov     r14, &OP2_
        bis     r15, r11
        tst     r11
        jnz     1f
        mov     &RESLO_, r12            ; 16 by 16 bits, which is what most callers want
        mov     &RESHI_, r13
        reti
1:      mov     r12, &MAC_
        mov     &RESLO_, r12
        mov     &RESHI_, &RESLO_
        mov     r15, &OP2_
        mov     r13, &MAC_
        mov     r14, &OP2_
        mov     &RESLO_, r13
        reti
end_function __mspabi_mpyl_hw

        .macro  accumulate left, right
        mov     \left, &MAC_
        mov     \right, &OP2_
        .endm

/* One factor is in r12 to r15 and the other on the stack. The product grows column by column. */
function __mspabi_mpyll_hw
        push    sr
        dint
        push    r10
        push    r9
        mov     r12, &MPY_
        mov     8(sp), &OP2_
        mov     &RESLO_, r9
        mov     &RESHI_, &RESLO_
        clr     &RESHI_
        accumulate r12, 10(sp)
        accumulate r13, 8(sp)           ; only this sum can pass 32 bits
        mov     &SUMEXT_, r11
        mov     &RESLO_, r10
        mov     &RESHI_, &RESLO_
        mov     r11, &RESHI_
        accumulate r12, 12(sp)
        accumulate r13, 10(sp)
        accumulate r14, 8(sp)
        mov     &RESLO_, r11
        mov     &RESHI_, &RESLO_
        accumulate r12, 14(sp)
        accumulate r13, 12(sp)
        accumulate r14, 10(sp)
        accumulate r15, 8(sp)
        mov     &RESLO_, r15
        mov     r11, r14
        mov     r10, r13
        mov     r9, r12
        pop     r9
        pop     r10
        reti
end_function __mspabi_mpyll_hw

/* Shifts r13:r12 by r14: a whole word at once, then single bits. */
        .macro  shift name, by_word, by_bit
function \name
        bit     #16, r14
        jz      1f
        \by_word
1:      and     #15, r14
        jz      3f
2:      \by_bit
        dec     r14
        jnz     2b
3:      ret
end_function \name
        .endm

        .macro  word_left
        mov     r12, r13
        clr     r12
        .endm
        .macro  bit_left
        rla     r12
        rlc     r13
        .endm
        .macro  word_right
        mov     r13, r12
        clr     r13
        .endm
        .macro  bit_right
        clrc
        rrc     r13
        rrc     r12
        .endm
        .macro  signed_word_right
        mov     r13, r12
        swpb    r13
        sxt     r13
        swpb    r13
        sxt     r13
        .endm
        .macro  signed_bit_right
        rra     r13
        rrc     r12
        .endm

        shift   __mspabi_slll, word_left, bit_left
        shift   __mspabi_srll, word_right, bit_right
        shift   __mspabi_sral, signed_word_right, signed_bit_right

/* Leaves the remainder in r14. */
function __mspabi_divu
        clr     r14
        mov     #16, r15
1:      rla     r12
        rlc     r14
        cmp     r13, r14
        jlo     2f
        sub     r13, r14
        inc     r12
2:      dec     r15
        jnz     1b
        ret
end_function __mspabi_divu

function __mspabi_remu
        call    #__mspabi_divu
        mov     r14, r12
        ret
end_function __mspabi_remu

/* Leaves the remainder in r15:r14. */
function __mspabi_divul
        push    r10
        push    r9
        clr     r9
        clr     r10
        mov     #32, r11
1:      rla     r12
        rlc     r13
        rlc     r9
        rlc     r10
        cmp     r15, r10
        jlo     3f
        jne     2f
        cmp     r14, r9
        jlo     3f
2:      sub     r14, r9
        subc    r15, r10
        inc     r12
3:      dec     r11
        jnz     1b
        mov     r9, r14
        mov     r10, r15
        pop     r9
        pop     r10
        ret
end_function __mspabi_divul

function __mspabi_remul
        call    #__mspabi_divul
        mov     r14, r12
        mov     r15, r13
        ret
end_function __mspabi_remul

/* 64-bit division takes its dividend in r8 to r11. These pass it on to C, on the stack. */
        .macro  long_division name, function_in_c
function \name
        push    r11
        push    r10
        push    r9
        push    r8
        call    #\function_in_c
        add     #8, sp
        ret
end_function \name
        .endm

        long_division __mspabi_divull, mb_quotient_u64
        long_division __mspabi_remull, mb_remainder_u64
        long_division __mspabi_divlli, mb_quotient_i64
        long_division __mspabi_remlli, mb_remainder_i64
