/* The layers of Curupira-2 on a block with a byte in each register. Pi is a renaming, which two
 * rounds undo. The top row stays in its columns, so the caller chooses where it lives. */
#include "msp430_macros.inc"

/* Applies the macro `action` to each column's number and its two lower registers. */
        .macro  columns action
        \action 0, r4, r5
        \action 1, r6, r7
        \action 2, r8, r9
        \action 3, r10, r11
        .endm

        .macro  columns_after_pi action
        \action 0, r6, r9
        \action 1, r4, r11
        \action 2, r10, r5
        \action 3, r8, r7
        .endm

        .macro  gamma cells:vararg
        .irp    cell, \cells
        mov.b   curupira2_sbox(\cell), \cell
        .endr
        .endm

/* Theta keeps a column's sum, so the top byte can hold the sum and be recovered from it. */
        .macro  theta top, middle, bottom
        xor     \middle, \top
        xor     \bottom, \top
        xor.b   curupira2_times_4(\top), \middle
        xor.b   curupira2_times_6(\top), \bottom
        xor     \middle, \top
        xor     \bottom, \top
        .endm

        .macro  store_column pointer, column, top, middle, bottom
        mov.b   \top, 3*\column(\pointer)
        mov.b   \middle, 3*\column+1(\pointer)
        mov.b   \bottom, 3*\column+2(\pointer)
        .endm
