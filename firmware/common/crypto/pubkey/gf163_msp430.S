/* gf163.h for the MSP430. A row of the comb's table is 32 bytes, of which 22 are used. */
#include "msp430.inc"

#define ROW_BYTES 32

        function mb_gf163_add
        .irp    limb, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
        mov     @r13+, r15
        xor     @r14+, r15
        mov     r15, 2 * \limb(r12)
        .endr
        ret

/* ---- The table, one column of limbs at a time, in Gray-code order ---- */

#define TIMES_1 r7
#define TIMES_2 r8
#define TIMES_4 r9
#define TIMES_8 r10
#define BELOW r11 /* the limb under this one, whose top bits shift in */
#define ENTRY r14
#define COLUMNS r15

        .macro  double to, from
        mov     \from, \to
        rla     BELOW
        rlc     \to
        .endm

        .macro  store_entry change, row
        xor     \change, ENTRY
        mov     ENTRY, ROW_BYTES * \row(r12)
        .endm

        .macro  store_four change, first, second, third, fourth
        store_entry \change, \first
        store_entry TIMES_1, \second
        store_entry TIMES_2, \third
        store_entry TIMES_1, \fourth
        .endm

        function mb_gf163_tabulate
        each    push, r7, r8, r9, r10
        clr     BELOW
        mov     #11, COLUMNS
1:      mov     @r13+, TIMES_1
        double  TIMES_2, TIMES_1
        double  TIMES_4, TIMES_2
        double  TIMES_8, TIMES_4
        mov     TIMES_1, BELOW
        store_four ENTRY, 0, 1, 3, 2
        store_four TIMES_4, 6, 7, 5, 4
        store_four TIMES_8, 12, 13, 15, 14
        store_four TIMES_4, 10, 11, 9, 8
        incd    r12
        dec     COLUMNS
        jnz     1b
        each    pop, r10, r9, r8, r7
        ret

/* ---- Long numbers in registers, least significant first ---- */

#define TEN r4, r5, r6, r7, r8, r9, r10, r11, r12, r13

        .macro  shift_left bits, lowest, others:vararg
        .rept   \bits
        rla     \lowest
        each    rlc, \others
        .endr
        .endm

/* Applies the instruction from each register to successive limbs at `base`. */
        .macro  to_memory instruction, base, first_limb, registers:vararg
        .set    offset, 2 * (\first_limb)
        .irp    register, \registers
        \instruction \register, offset(\base)
        .set    offset, offset + 2
        .endr
        .endm

/* ---- Reduction. Limb 11 starts at x^176, which is x^20 + x^19 + x^16 + x^13 ---- */

/* The tail of multiply and square, which have pushed r4 to r10. Limbs 0 to 10 are at r15, and limbs
 * 11 to 20 in r4 to r13. */
        function mb_gf163_reduce
        clr     r14
        .rept   3
        rra     r13                     /* its top bit is zero */
        each    rrc, r12, r11, r10, r9, r8, r7, r6, r5, r4, r14
        .endr
        to_memory xor, r15, 0, r14, TEN
        shift_left 3, r14, TEN
        to_memory xor, r15, 1, TEN
        shift_left 3, TEN
        to_memory xor, r15, 1, TEN
        shift_left 1, TEN
        to_memory xor, r15, 1, TEN

        mov     20(r15), r4             /* the 13 bits from x^163 up */
        and     #7, 20(r15)
        bic     #7, r4
        mov     r4, r5
        clrc
        rrc     r5
        each    rra, r5, r5
        xor     r5, r4                  /* times x^3 + 1 */
        mov     r5, r6
        rla     r6
        xor     r6, r5
        clr     r6
        shift_left 6, r5, r6            /* times x^7 + x^6 */
        xor     r5, r4
        to_memory xor, r15, 0, r4, r6
        each    pop, r10, r9, r8, r7, r6, r5, r4
        ret

/* ---- Multiplication: a comb in four passes, one for each nibble of a limb ---- */

/* The stack frame: the unreduced product's 21 limbs, and then these. */
#define COPY_OF_A 42
#define TABLE 64
#define RESULT 66

        .macro  select_row limb, nibble
        mov.b   COPY_OF_A + 2 * (\limb) + \nibble / 2(sp), r15
        .if     \nibble % 2
        and     #0xf0, r15
        rla     r15
        .else
        and     #0x0f, r15
        each    rla, r15, r15, r15, r15, r15
        .endif
        add     TABLE(sp), r15
        .endm

/* Adds the rows for limbs `limb` to `last` of a. The window of registers turns by one for each:
 * its lowest limb is finished and stored, and that register takes the limb that enters. */
        .macro  add_rows nibble, limb, last, w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10
        select_row (\limb), \nibble
        .irp    register, \w0, \w1, \w2, \w3, \w4, \w5, \w6, \w7, \w8, \w9
        .if     \nibble == 3 && \limb == 0
        mov     @r15+, \register
        .else
        xor     @r15+, \register
        .endif
        .endr
        .if     \nibble < 3 && \limb == 0
        xor     @r15, \w10              /* holds what the low half shifted out */
        .else
        mov     @r15, \w10
        .endif
        .if     \nibble < 3
        xor     2 * (\limb + 10)(sp), \w10
        .endif
        mov     \w0, 2 * (\limb)(sp)
        .if     \limb < \last
        add_rows \nibble, (\limb + 1), \last, \w1, \w2, \w3, \w4, \w5, \w6, \w7, \w8, \w9, \w10, \w0
        .endif
        .endm

/* After ten rows, limbs 10 to 19 are in these. */
#define UPPER r14, r4, r5, r6, r7, r8, r9, r10, r11, r12

        .macro  shift_lower_half
        mov     sp, r15
        .irp    register, TEN
        mov     @r15+, \register
        .endr
        clr     r14
        shift_left 4, TEN, r14
        .endm

        function mb_gf163_multiply
        each    push, r4, r5, r6, r7, r8, r9, r10, r12, r14
        sub     #TABLE, sp
        .irp    limb, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
        mov     @r13+, r15
        mov     r15, COPY_OF_A + 2 * \limb(sp)
        .endr
        add_rows 3, 0, 9, TEN, r14
        .irp    nibble, 2, 1
        shift_left 4, UPPER
        to_memory mov, sp, 10, UPPER
        shift_lower_half
        add_rows \nibble, 0, 9, TEN, r14
        .endr
        clr     r13
        shift_left 4, UPPER, r13
        to_memory mov, sp, 10, UPPER, r13
        shift_lower_half
        add_rows 0, 0, 10, TEN, r14     /* the top limb has only this nibble */
        mov     RESULT(sp), r15
        .irp    limb, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
        pop     r14
        mov     r14, 2 * \limb(r15)
        .endr
        add     #RESULT + 2 - 22, sp
        br      #mb_gf163_reduce

/* ---- Squaring ---- */

        .section .rodata.mb_gf163_byte_squares,"a",@progbits
        .p2align 1
byte_squares:
        .set    i, 0
        .rept   256
        .set    square, 0
        .irp    bit, 0, 1, 2, 3, 4, 5, 6, 7
        .set    square, square | (i & (1 << \bit)) << \bit
        .endr
        .word   square
        .set    i, i + 1
        .endr

        .macro  square_byte register, destination
        mov.b   @r14+, \register
        rla     \register
        mov     byte_squares(\register), \destination
        .endm

        function mb_gf163_square
        each    push, r4, r5, r6, r7, r8, r9, r10
        mov     r12, r15
        mov     r13, r14
        .irp    limb, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
        square_byte r4, 2*\limb(r15)
        .endr
        .irp    register, TEN
        square_byte \register, \register
        .endr
        br      #mb_gf163_reduce
