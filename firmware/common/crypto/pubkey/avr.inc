/* avr-gcc's calling convention: arguments in r25:r24, r23:r22 and so on down; r2 to r17 and Y
 * belong to the caller; r1 is zero on return. */
        .macro  function name
        .section .text.\name,"ax",@progbits
        .global \name
        .type   \name,@function
\name:
        .endm

/* Repeats an instruction on registers first to last, upwards or downwards. */
        .macro  each instruction, first, last
        \instruction \first
        .if     \first < \last
        each    \instruction, (\first + 1), \last
        .elseif \first > \last
        each    \instruction, (\first - 1), \last
        .endif
        .endm
