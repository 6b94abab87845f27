/* Skipjack with key and block in registers and all 32 rounds unrolled. The context is the key. */
#include "avr_macros.inc"
#include "skipjack_table.h"

/* The words stay where they are, and take each other's roles: w1 to w4 in round c. */
#define BLOCK 18
#define WORD(number, c) (BLOCK+2*(((number)-(c))&3))

        ram_table f_table
        .byte   SKIPJACK_F

/* Sets .Lkey to the register of a key byte: r26, r27, r0, r1, then r12 to r17. */
        .macro  find_key index
        .Lkey = (\index) % MB_KEY_BYTES
        .if     .Lkey < 4
        .Lkey = (.Lkey + 26) % 28
        .else
        .Lkey = .Lkey + 8
        .endif
        .endm

/* The four steps of G in round c, in the given order. A word's high byte comes first. */
        .macro  permute c, steps:vararg
        .irp    step, \steps
        find_key (4*(\c-1)+\step)
        mov     ZL, WORD(1, \c) + 1 - (\step & 1)
        eor     ZL, .Lkey
        ld      ZL, Z
        eor     WORD(1, \c) + (\step & 1), ZL
        .endr
        .endm

/* Xors w1 and the round's number into another word. */
        .macro  mix c, number
        ldi     ZL, \c
        eor     WORD(\number, \c), WORD(1, \c)
        eor     WORD(\number, \c) + 1, WORD(1, \c) + 1
        eor     WORD(\number, \c) + 1, ZL
        .endm

#define IS_RULE_A(c) ((((c) - 1) & 8) == 0)

        .macro  enter
        each    push, 12, 17
        push_all r22, r23
        movw    ZL, r24
        .irp    i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
        find_key \i
        ld      .Lkey, Z+
        .endr
        movw    ZL, r22
        load    BLOCK, 8, Z
        ldi     ZH, hi8(f_table)
        .endm

        .macro  leave
        pop_all ZH, ZL
        store   Z, BLOCK, 8
        each    pop, 17, 12
        clr     r1
        ret
        .endm

        function mb_cipher_init
        movw    XL, r24
        movw    ZL, r22
        .rept   MB_KEY_BYTES
        ld      r0, Z+
        st      X+, r0
        .endr
        ret

        function mb_cipher_encrypt
        enter
        .Lround = 1
        .rept   32
        .if     IS_RULE_A(.Lround)
        permute .Lround, 0, 1, 2, 3
        mix     .Lround, 4
        .else
        mix     .Lround, 2
        permute .Lround, 0, 1, 2, 3
        .endif
        .Lround = .Lround + 1
        .endr
        leave

        function mb_cipher_decrypt
        enter
        .Lround = 32
        .rept   32
        .if     IS_RULE_A(.Lround)
        mix     .Lround, 4
        permute .Lround, 3, 2, 1, 0
        .else
        permute .Lround, 3, 2, 1, 0
        mix     .Lround, 2
        .endif
        .Lround = .Lround - 1
        .endr
        leave
