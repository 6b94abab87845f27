/* The MSP430 EABI: arguments in r12 to r15 and then on the stack; r4 to r10 belong to the caller. */
        .macro  function name
        .section .text.\name,"ax",@progbits
        .p2align 1
        .global \name
        .type   \name,@function
\name:
        .endm

        .macro  each instruction, registers:vararg
        .irp    register, \registers
        \instruction \register
        .endr
        .endm
