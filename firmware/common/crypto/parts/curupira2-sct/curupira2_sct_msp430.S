/* The square complete transform: four rounds of Curupira-2 without a key. */
#include "curupira2_layers_msp430.inc"

/* The top row is in r15 down to r12, so the block fills every register. */
        .macro  with_top action, column, lower:vararg
        .irp    number, 15, 14, 13, 12
        .if     \number == 15 - \column
        \action r\number, \lower
        .endif
        .endr
        .endm

        .macro  round_column column, lower:vararg
        with_top gamma, \column, \lower
        with_top theta, \column, \lower
        .endm

        function mb_permute
        save_down_to 4
        push    r12
        read    mov.b, r12, r15, r4, r5, r14, r6, r7, r13, r8, r9
        mov.b   1(r12), r10
        mov.b   2(r12), r11
        mov.b   @r12, r12
        .rept   2
        columns_after_pi round_column
        columns round_column
        .endr
        push    r12
        mov     2(sp), r12
        store_column r12, 0, r15, r4, r5
        store_column r12, 1, r14, r6, r7
        store_column r12, 2, r13, r8, r9
        each    pop, r13, r14
        store_column r12, 3, r13, r10, r11
        restore_and_return 4
