/* A section for each routine lets the linker drop those that an image does not call. */
        .macro  function name
        .section .text.\name,"ax",@progbits
        .p2align 1
        .global \name
        .type   \name,@function
\name:
        .endm

        .macro  end_function name
        .size   \name, . - \name
        .endm
