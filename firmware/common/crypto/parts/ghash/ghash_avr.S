/* GHASH by Horner's rule, a byte at a time, with the sum in registers. The context is two tables
 * of 16 rows: the key's multiples by a byte's high nibble, then by its low one. GCM puts the
 * lowest power of x in the top bit of the first byte, so multiplying by x shifts to the right. */
#include "avr_macros.inc"

#define SUM 6
#define TABLE 24
#define EACH_BYTE 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0

#define ZERO 3
#define ONE 4
#define EIGHT 5
#define BYTE 22
#define END 23

/* r1:r0 = the sum's last byte times x^128, which is 1 + x(1 + x(1 + x^5)). */
        .macro  fold_last_byte
        mul     SUM + 15, EIGHT
        .rept   2
        eor     r1, SUM + 15
        lsr     r1
        ror     r0
        .endr
        eor     r1, SUM + 15
        .endm

/* Each register loads its byte of the row and adds its neighbour: the shift costs nothing. */
        .macro  shift_and_add_high_row
        mov     ZL, BYTE
        andi    ZL, 0xF0
        mov     ZH, TABLE + 1
        add     ZL, TABLE
        adc     ZH, ZERO
        fold_last_byte
        eor     SUM, r0
        .irp    i, EACH_BYTE
        ldd     SUM + \i, Z + \i
        .if     \i
        eor     SUM + \i, SUM + \i - 1
        .endif
        .endr
        eor     SUM, r1
        .endm

        .macro  add_low_row
        swap    BYTE
        andi    BYTE, 0xF0
        movw    ZL, TABLE
        add     ZL, BYTE
        adc     ZH, ONE
        .irp    i, EACH_BYTE
        ldd     r0, Z + \i
        eor     SUM + \i, r0
        .endr
        .endm

        function ghash_multiply
        each    push, ZERO, 17
        movw    XL, r22
        mov     END, XL
        adiw    XL, 16
        clr     ZERO
        ldi     BYTE, 1
        mov     ONE, BYTE
        ldi     BYTE, 8
        mov     EIGHT, BYTE
        each    clr, SUM, (SUM+1)
        .irp    i, 2, 4, 6, 8, 10, 12, 14
        movw    SUM + \i, SUM
        .endr
1:      ld      BYTE, -X
        shift_and_add_high_row
        add_low_row
        cpse    XL, END
        rjmp    1b
        store   X, SUM, 16
        each    pop, 17, ZERO
        clr     r1
        ret

#define MULTIPLE 6
#define BIT 22 /* the offset of the row that holds MULTIPLE alone */
#define ROW 23

        .macro  times_x
        lsr     MULTIPLE
        each    ror, (MULTIPLE+1), (MULTIPLE+15)
        sbc     ZL, ZL
        andi    ZL, 0xE1
        eor     MULTIPLE, ZL
        .endm

/* Each row that is filled so far gives another, which has MULTIPLE added. */
        .macro  double_the_rows
        clr     ROW
.Lrow\@:
        movw    ZL, TABLE
        add     ZL, ROW
        adc     ZH, r1
        movw    XL, ZL
        add     XL, BIT
        adc     XH, r1
        .Lbyte = MULTIPLE
        .rept   16
        ld      r0, Z+
        eor     r0, .Lbyte
        st      X+, r0
        .Lbyte = .Lbyte + 1
        .endr
        add     ROW, BIT
        add     ROW, BIT
        brne    .Lrow\@
        .endm

        .macro  fill_table
        movw    XL, TABLE
        .rept   16
        st      X+, r1
        .endr
        ldi     BIT, 0x80
1:      double_the_rows
        times_x
        lsr     BIT
        sbrs    BIT, 3
        rjmp    1b
        inc     TABLE + 1
        .endm

        function ghash_init
        each    push, MULTIPLE, 17
        movw    ZL, r22
        load    MULTIPLE, 16, Z
        twice   fill_table
        each    pop, 17, MULTIPLE
        ret
