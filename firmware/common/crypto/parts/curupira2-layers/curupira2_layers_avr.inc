/* The layers of Curupira-2 on a block in r16 to r25, r0 and r1. Z points into the S-box, and X
 * into the table of products by x. Pi is a renaming: .Lexchanged says whether it is in force. */
#include "avr_macros.inc"

#define FIRST_SAVED 16
#define CELL(i) ((FIRST_SAVED+(i)%3+3*(((i)/3)^((i)%3*.Lexchanged)))%26)
#define UPWARDS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
#define DOWNWARDS 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0

        .macro  load_block pointer
        .Lexchanged = 0
        .irp    i, UPWARDS
        ld      CELL(\i), \pointer+
        .endr
        .endm

        .macro  point_at_tables
        ldi     ZH, hi8(curupira2_ram_sbox)
        ldi     XH, hi8(curupira2_times_x)
        .endm

        .macro  gamma_pi
        .irp    i, UPWARDS
        mov     ZL, CELL(\i)
        ld      CELL(\i), Z
        .endr
        .Lexchanged = 1 - .Lexchanged
        .endm

        .macro  theta
        .irp    top, 0, 3, 6, 9
        mov     XL, CELL(\top)
        eor     XL, CELL(\top + 1)
        eor     XL, CELL(\top + 2)
        .irp    row, 0, 1
        ld      XL, X
        eor     CELL(\top + \row), XL
        eor     CELL(\top + 2), XL
        .endr
        .endr
        .endm
