/* AES-128 with the state in registers. The context is the eleven round keys.
 *
 * ShiftRows is a renaming that comes full circle in four rounds: .Lturn counts them. Y points at
 * the round keys, Z into an S-box, and X into the table of products by 3. */
#include "aes128_tables.h"
#include "avr_macros.inc"

/* Byte i of the state starts in r12 to r25, r0, r1. */
#define FIRST_SAVED 12
#define STATE(i) (((i)+FIRST_SAVED)%26)
#define SHIFTED(row, column, turn) (4*(((column)+(turn)*(row))&3)+(row))
#define CELL(row, column) STATE(SHIFTED(row, column, .Lturn))
#define EACH_BYTE 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15

        ram_table sbox
        .byte   AES_SBOX
        ram_table times_3
        products 0x11B, 1
        flash_table inverse_sbox
        .byte   AES_INVERSE_SBOX

        .macro  name_column column
        .Lrow0 = CELL(0, \column)
        .Lrow1 = CELL(1, \column)
        .Lrow2 = CELL(2, \column)
        .Lrow3 = CELL(3, \column)
        .endm

/* Most of MixColumns, from (a, b, c, d) to (A, B, C, D), with a in XL. Leaves A and B in their
 * rows, A + C in `difference`, and t = a + b + c + d = A + B + C + D in XL. */
        .macro  start_mixing difference
        eor     XL, .Lrow1
        ld      .Lrow0, X
        eor     .Lrow2, .Lrow1
        eor     XL, .Lrow2
        eor     .Lrow0, XL
        eor     .Lrow0, .Lrow3          /* A = 3(a + b) + a + c + d */
        eor     .Lrow3, .Lrow1
        ld      .Lrow1, X
        eor     .Lrow1, .Lrow2
        eor     .Lrow1, .Lrow0          /* B = 3(a + c) + b + c + A */
        eor     XL, .Lrow3
        ld      \difference, X
        eor     \difference, .Lrow3     /* A + C = 3t + b + d */
        .endm

/* AddRoundKey and SubBytes for the byte that ShiftRows has brought to this cell. */
        .macro  substitute to, row, column
        ldd     ZL, Y + .Lkey_at + SHIFTED(\row, \column, 1)
        eor     ZL, CELL(\row, \column)
        ld      \to, Z
        .endm

        .macro  encrypt_round
        .Lturn = .Lturn + 1
        .irp    column, 0, 1, 2, 3
        name_column \column
        substitute XL, 0, \column
        substitute .Lrow1, 1, \column
        substitute .Lrow2, 2, \column
        substitute .Lrow3, 3, \column
        start_mixing .Lrow2
        mov     .Lrow3, XL
        eor     .Lrow3, .Lrow2
        eor     .Lrow3, .Lrow1
        eor     .Lrow2, .Lrow0
        .endr
        .Lkey_at = .Lkey_at + 16
        .endm

        .macro  advance_keys bytes
        subi    YL, lo8(-(\bytes))
        sbci    YH, hi8(-(\bytes))
        .Lkey_at = 0
        .endm

        .macro  encrypt_four_rounds
        .rept   4
        encrypt_round
        .endr
        advance_keys .Lkey_at
        .endm

        .macro  enter first_saved
        each    push, \first_saved, 17
        push_all YL, YH, r22, r23
        movw    YL, r24
        movw    XL, r22
        .Lturn = 0
        .Lkey_at = 0
        .endm

        .macro  leave first_saved
        pop_all YH, YL
        each    pop, 17, \first_saved
        clr     r1
        ret
        .endm

/* The last AddRoundKey, for one byte, and its way out. */
        .macro  finish_byte i
        ldd     ZL, Y + .Lkey_at + \i
        eor     ZL, CELL(\i & 3, \i / 4)
        st      X+, ZL
        .endm

        function mb_cipher_encrypt
        enter   FIRST_SAVED
        .irp    i, EACH_BYTE
        ld      STATE(\i), X+
        .endr
        ldi     XH, hi8(times_3)
        ldi     ZH, hi8(sbox)
        twice   encrypt_four_rounds
        encrypt_round
        .Lturn = .Lturn + 1
        .irp    i, EACH_BYTE
        substitute CELL(\i&3,\i/4), (\i&3), (\i/4)
        .endr
        .Lkey_at = .Lkey_at + 16
        pop_all XH, XL
        .irp    i, EACH_BYTE
        finish_byte \i
        .endr
        leave   FIRST_SAVED

#define SPARE (FIRST_SAVED-1)

/* InvMixColumns is MixColumns, and then 4(A + C) added to A and C, and 4(B + D) to B and D.
 * Takes that difference in XL too, and goes on to InvSubBytes. Two look-ups give 3 * 3 = 5. */
        .macro  finish_unmixing upper, lower, difference
        ld      XL, X
        ld      ZL, X
        eor     ZL, \upper
        lpm     \lower, Z
        eor     ZL, \difference
        lpm     \upper, Z
        .endm

        .macro  decrypt_round
        .irp    column, 3, 2, 1, 0
        name_column \column
        .irp    row, .Lrow3, .Lrow2, .Lrow1
        ld      XL, -Y
        eor     \row, XL
        .endr
        ld      XL, -Y
        eor     XL, .Lrow0
        start_mixing SPARE
        eor     XL, SPARE
        mov     .Lrow2, XL
        finish_unmixing .Lrow1, .Lrow3, .Lrow2
        mov     XL, SPARE
        finish_unmixing .Lrow0, .Lrow2, SPARE
        .endr
        .Lturn = .Lturn - 1
        .endm

        .macro  decrypt_four_rounds
        .rept   4
        decrypt_round
        .endr
        .endm

        function mb_cipher_decrypt
        enter   SPARE
        advance_keys 160
        ldi     ZH, hi8(inverse_sbox)
        .irp    i, EACH_BYTE
        ld      ZL, X+
        ldd     SPARE, Y + \i
        eor     ZL, SPARE
        lpm     STATE(\i), Z
        .endr
        .Lturn = -1
        ldi     XH, hi8(times_3)
        twice   decrypt_four_rounds
        decrypt_round
        sbiw    YL, 16
        pop_all XH, XL
        .irp    i, EACH_BYTE
        finish_byte \i
        .endr
        leave   SPARE

#define CONSTANT 28

        function mb_cipher_init
        each    push, FIRST_SAVED, 17
        push    CONSTANT
        movw    XL, r24
        movw    ZL, r22
        .irp    i, EACH_BYTE
        ld      STATE(\i), Z+
        st      X+, STATE(\i)
        .endr
        ldi     ZH, hi8(sbox)
        ldi     CONSTANT, 1
1:      eor     STATE(0), CONSTANT
        .irp    i, EACH_BYTE
        .if     \i < 4
        mov     ZL, STATE(12 + ((\i + 1) & 3))
        ld      ZL, Z
        eor     STATE(\i), ZL
        .else
        eor     STATE(\i), STATE(\i - 4)
        .endif
        st      X+, STATE(\i)
        .endr
        lsl     CONSTANT
        brcc    2f
        ldi     CONSTANT, 0x1B
2:      cpi     CONSTANT, 2 * 0x36      /* twice the last one */
        brne    1b
        pop     CONSTANT
        each    pop, 17, FIRST_SAVED
        clr     r1
        ret
