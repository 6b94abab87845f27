/* gf163.h for AVR. An element is 21 bytes and a zero; a row of the comb's table is 21 bytes. */
#include "avr.inc"

BYTES = 21

        function mb_gf163_add
        push    r28
        push    r29
        movw    r26, r24
        movw    r28, r22
        movw    r30, r20
        .rept   BYTES
        ld      r24, Y+
        ld      r25, Z+
        eor     r24, r25
        st      X+, r24
        .endr
        st      X, r1
        pop     r29
        pop     r28
        ret

/* ---- The table, one column of bytes at a time, in Gray-code order ---- */

TIMES_1 = 18
TIMES_2 = 19
TIMES_4 = 20
TIMES_8 = 21
BELOW = 22      /* the byte under this one, whose top bits shift in */
ENTRY = 23
COLUMNS = 24

        .macro  double to, from
        mov     \to, \from
        lsl     BELOW
        rol     \to
        .endm

        .macro  store_entry change, row
        eor     ENTRY, \change
        std     Z + \row * BYTES, ENTRY
        .endm

        .macro  store_four change, first, second, third, fourth
        store_entry \change, \first
        store_entry TIMES_1, \second
        store_entry TIMES_2, \third
        store_entry TIMES_1, \fourth
        .endm

        .macro  advance bytes
        subi    r30, lo8(-(\bytes))
        sbci    r31, hi8(-(\bytes))
        .endm

        function mb_gf163_tabulate
        movw    r30, r24
        movw    r26, r22
        clr     BELOW
        ldi     COLUMNS, BYTES
1:      ld      TIMES_1, X+
        double  TIMES_2, TIMES_1
        double  TIMES_4, TIMES_2
        double  TIMES_8, TIMES_4
        mov     BELOW, TIMES_1
        st      Z, r1
        std     Z + BYTES, TIMES_1
        std     Z + 2 * BYTES, TIMES_2
        mov     ENTRY, TIMES_2
        store_entry TIMES_1, 3
        advance (4 * BYTES)
        store_four TIMES_4, 3, 2, 0, 1
        advance (8 * BYTES)
        store_four TIMES_8, 1, 0, 2, 3
        advance (-4 * BYTES)
        store_four TIMES_4, 3, 2, 0, 1
        advance (1 - 8 * BYTES)
        dec     COLUMNS
        brne    1b
        ret

/* ---- Reduction. Byte 21 starts at x^168, which is x^12 + x^11 + x^8 + x^5 ---- */

/* Folds the six bits from x^163 up into bytes 0 and 1 of the result at Z. They are in `top` (byte
 * 20) and bit 0 of `over`. Clobbers those and `spare`, an upper register. Clears r1. */
        .macro  finish_reduction top, over, spare
        ldi     \spare, 7
        and     \spare, \top
        std     Z + 20, \spare
        lsr     \over
        std     Z + 21, \over
        ror     \top
        lsr     \top
        lsr     \top
        ld      \over, Z
        eor     \over, \top
        ldi     \spare, 1 << 3
        mul     \top, \spare
        eor     \over, r0
        mov     \spare, \top
        lsl     \spare
        eor     \top, \spare            /* times x + 1 */
        ldd     \spare, Z + 1
        eor     \spare, r1
        clr     r1
        .rept   2
        lsr     \top
        ror     r1
        .endr
        eor     \over, r1               /* top:r1 is the excess times x^7 + x^6 */
        eor     \spare, \top
        st      Z, \over
        std     Z + 1, \spare
        clr     r1
        .endm

/* ---- Multiplication: a comb in two passes, high nibbles and then low ---- */

WINDOW = 2      /* 20 registers: the bytes of the product that are still growing */
TABLE = 22      /* 2 registers */
STRIDE = 24
ROWS = 25
FRAME = 41      /* the unreduced product, on the stack */

/* Adds the row that r30 selects, leaving the finished byte in r0. Each load goes to the register
 * below the one that it is added to, so the window slides for free. */
        .macro  add_row
        andi    r30, 15
        mul     r30, STRIDE
        movw    r30, TABLE
        add     r30, r0
        adc     r31, r1
        ld      r0, Z
        eor     r0, WINDOW
        .set    i, 0
        .rept   19
        ldd     WINDOW + i, Z + i + 1
        eor     WINDOW + i, WINDOW + i + 1
        .set    i, i + 1
        .endr
        ldd     WINDOW + 19, Z + 20
        .endm

        .macro  clear_window
        each    clr, WINDOW, (WINDOW + 1)
        .irp    i, 2, 4, 6, 8, 10, 12, 14, 16, 18
        movw    WINDOW + \i, WINDOW
        .endr
        .endm

/* The stack pointer's two halves must change with no interrupt between them. */
        .macro  set_stack_to_y
        in      r0, 0x3f
        cli
        out     0x3e, r29
        out     0x3f, r0
        out     0x3d, r28
        .endm

        .macro  add_shifted source, by, low, high
        mul     \source, \by
        eor     \low, r0
        eor     \high, r1
        .endm

TIMES_X3 = 26
TIMES_X4 = 25
TIMES_X5 = 27
RING = 22       /* 3 registers: the bytes of the result that are still growing */

        function mb_gf163_multiply
        each    push, 2, 17
        each    push, 28, 29
        each    push, 24, 25
        in      r28, 0x3d
        in      r29, 0x3e
        sbiw    r28, FRAME
        set_stack_to_y
        adiw    r28, 1
        movw    r26, r22
        movw    TABLE, r20
        ldi     STRIDE, BYTES

        clear_window
        ldi     ROWS, 20                /* the top byte has no high nibble */
1:      ld      r30, X+
        swap    r30
        add_row
        st      Y+, r0
        dec     ROWS
        brne    1b
        .set    i, 0
        .rept   20
        std     Y + i, WINDOW + i
        .set    i, i + 1
        .endr

        sbiw    r26, 20
        sbiw    r28, 20
        clear_window
        ldi     ROWS, BYTES
2:      ld      r30, X+
        add_row
        mov     r31, r0
        ld      r0, Y                   /* the first pass's byte, still to be shifted by 4 */
        ldi     r30, 1 << 4
        add_shifted r0, r30, r31, WINDOW
        st      Y+, r31
        dec     ROWS
        brne    2b

        ldi     TIMES_X3, 1 << 3
        ldi     TIMES_X4, 1 << 4
        ldi     TIMES_X5, 1 << 5
        ldd     r31, Y + FRAME - BYTES
        ldd     r30, Y + FRAME - BYTES + 1
        sbiw    r28, BYTES
        ldd     RING, Y + 0
        ldd     RING + 1, Y + 1
        .set    i, 0
        .rept   20
        .if     i < 19
        ldd     r0, Y + BYTES + i
        add_shifted r0, TIMES_X4, (WINDOW + i), (WINDOW + i + 1)
        ldd     RING + (i + 2) % 3, Y + i + 2
        .else
        clr     RING + (i + 2) % 3
        .endif
        add_shifted (WINDOW + i), TIMES_X5, (RING + i % 3), (RING + (i + 1) % 3)
        eor     RING + (i + 1) % 3, WINDOW + i
        add_shifted (WINDOW + i), TIMES_X3, (RING + (i + 1) % 3), (RING + (i + 2) % 3)
        add_shifted (WINDOW + i), TIMES_X4, (RING + (i + 1) % 3), (RING + (i + 2) % 3)
        std     Z + i, RING + i % 3
        .set    i, i + 1
        .endr
        finish_reduction (RING + 2), RING, r25

        adiw    r28, FRAME + 1
        set_stack_to_y
        each    pop, 29, 28
        each    pop, 17, 2
        ret

/* ---- Squaring: spreads the bits and reduces them in one sweep ---- */

/* Entry i is the square of i's low nibble. */
        .section .progmem.data.mb_gf163_nibble_squares,"a",@progbits
        .balign 256
mb_gf163_nibble_squares:
        .set    i, 0
        .rept   256
        .byte   (i & 1) | (i & 2) << 1 | (i & 4) << 2 | (i & 8) << 3
        .set    i, i + 1
        .endr

SUM = 18        /* 3 registers: the bytes of the result that are still growing, as a ring */
LOW = 21        /* the byte of a that gives byte i of the square */
HIGH = 22       /* the byte of a that gives byte 21 + i */
SPREAD = 23
BY_X5 = 24
BY_X4_X3 = 25

/* Byte `place` of the unreduced square. `held` keeps a byte of a for its second nibble. */
        .macro  spread_nibble to, held, place
        .if     (\place) % 2 == 0
        ldd     r30, Y + (\place) / 2
        lpm     \to, Z
        swap    r30
        lpm     \held, Z
        .else
        mov     \to, \held
        .endif
        .endm

        function mb_gf163_square
        each    push, 28, 29
        movw    r26, r24
        movw    r28, r22
        ldi     r31, hi8(mb_gf163_nibble_squares)
        ldi     BY_X5, 1 << 5
        ldi     BY_X4_X3, 1 << 4 | 1 << 3
        spread_nibble SUM, (SUM + 1), 0
        ldd     r30, Y + 10
        swap    r30
        lpm     HIGH, Z
        .set    i, 0
        .rept   20
        .if     i < 19
        spread_nibble (SUM + (i + 2) % 3), LOW, (i + 2)
        .else
        clr     SUM + (i + 2) % 3
        .endif
        spread_nibble SPREAD, HIGH, (BYTES + i)
        add_shifted SPREAD, BY_X5, (SUM + i % 3), (SUM + (i + 1) % 3)
        eor     SUM + (i + 1) % 3, SPREAD
        /* Every other bit is zero, so this integer product has no carries. */
        add_shifted SPREAD, BY_X4_X3, (SUM + (i + 1) % 3), (SUM + (i + 2) % 3)
        st      X+, SUM + i % 3
        .set    i, i + 1
        .endr
        movw    r30, r26
        sbiw    r30, 20
        finish_reduction (SUM + 2), SUM, r25
        each    pop, 29, 28
        ret
