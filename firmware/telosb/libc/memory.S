/* memcpy and memset, which clang also calls by itself. Arguments are in r12 to r14. */
#include "function.inc"

#define WORD 0x4DBF
#define BYTE 0x4DFF

/* `mov @r13+, offset(r15)`, which LLVM's assembler does not take. */
        .macro  copy opcode, offset
        .short  \opcode, \offset
        .endm

function memcpy
        mov     r12, r15
        mov     r12, r11
        bis     r13, r11
        rra     r11
        jc      .Lcopy_bytes            ; words need two even addresses
        sub     #8, r14
        jlo     2f
1:      copy    WORD, 0
        copy    WORD, 2
        copy    WORD, 4
        copy    WORD, 6
        add     #8, r15
        sub     #8, r14
        jhs     1b
2:      add     #8, r14
.Lcopy_bytes:
        sub     #2, r14
        jlo     4f
3:      copy    BYTE, 0
        copy    BYTE, 1
        incd    r15
        sub     #2, r14
        jhs     3b
4:      rra     r14
        jnc     5f
        mov.b   @r13, 0(r15)
5:      ret
end_function memcpy

function memset
        mov     r12, r15
        bit     #1, r15
        jnz     .Lset_bytes
        mov.b   r13, r13
        mov     r13, r11
        swpb    r11
        bis     r11, r13
        sub     #4, r14
        jlo     2f
1:      mov     r13, 0(r15)
        mov     r13, 2(r15)
        add     #4, r15
        sub     #4, r14
        jhs     1b
2:      add     #4, r14
.Lset_bytes:
        tst     r14
        jz      4f
3:      mov.b   r13, 0(r15)
        inc     r15
        dec     r14
        jnz     3b
4:      ret
end_function memset
