/* GHASH by Horner's rule, 16 bits at a time, with the sum in eight registers. The context is four
 * tables of 16 rows: the key's multiples by each nibble of a word. GCM puts the lowest power of x
 * in the top bit of the first byte, so on big-endian words a product by x is a shift to the right,
 * and one by x^16 a renaming. */
#include "msp430_macros.inc"

#define TABLE r12
#define BLOCK r13
#define SUM r4, r5, r6, r7, r8, r9, r10, r11
#define TABLE_BYTES 256

/* The key schedule: SUM is the key times the power of x that BIT stands for. */
#define ROW r13
#define BIT r14
#define WORD r15
#define TABLES_LEFT 2(sp)
#define TABLE_END @sp

        function ghash_init
        save_down_to 4
        read    mov, r13, SUM
        each    swpb, SUM
        mov     #4, WORD
        each    push, WORD, TABLE
1:      mov     TABLE_END, TABLE
        add     #TABLE_BYTES, 0(sp)
        clr     WORD
        store_words 0, TABLE, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD
        mov     #TABLE_BYTES / 2, BIT
2:      mov     TABLE, ROW              /* each row without BIT or a lower one gives a row with it */
        add     BIT, ROW
        .Lat = 0
        .irp    power, SUM
        mov     @TABLE+, WORD
        xor     \power, WORD
        mov     WORD, .Lat(ROW)
        .Lat = .Lat + 2
        .endr
        mov     ROW, TABLE
        add     BIT, TABLE
        cmp     TABLE_END, TABLE
        jne     2b
        sub     #TABLE_BYTES, TABLE
        clrc
        each    rrc, SUM
        subc    WORD, WORD              /* all ones unless a bit fell out */
        inv     WORD
        and     #0xE100, WORD
        xor     WORD, r4
        rra     BIT
        cmp     #8, BIT
        jne     2b
        dec     TABLES_LEFT
        jnz     1b
        add     #4, sp
        restore_and_return 4

/* `last` times x^128, which is 1 + x + x^2 + x^7, goes into `last` and `first`. */
        .macro  fold last, first
        mov     \last, r15
        swpb    r15
        mov.b   r15, r14
        xor     r14, r15
        rla     r15
        rlc     r14                     /* r14:r15 is the product by x^7 */
        xor     r15, \first
        clr     r15
        .rept   2
        xor     \last, r14
        clrc
        each    rrc, \last, r15
        xor     r15, \first
        .endr
        xor     r14, \last
        .endm

/* Adds the rows for the two nibbles of a byte. The first row of all is loaded instead. */
        .macro  add_rows instruction, index, sum:vararg
        .Lbyte = \index
        mov.b   .Lbyte(BLOCK), r14
        mov     r14, r15
        and     #0xF0, r14
        xor     r14, r15
        each    rla, r15, r15, r15, r15
        add     TABLE, r14
        add     TABLE, r15
        .if     .Lbyte & 1
        add     #2 * TABLE_BYTES, r14
        .endif
        add     #(2 * (.Lbyte & 1) + 1) * TABLE_BYTES, r15
        read    \instruction, r14, \sum
        read    xor, r15, \sum
        .endm

/* Takes in the block's words from `index` down, and stores the product. */
        .macro  horner instruction, index, s0, s1, s2, s3, s4, s5, s6, s7
        add_rows \instruction, \index, \s0, \s1, \s2, \s3, \s4, \s5, \s6, \s7
        add_rows xor, \index+1, \s0, \s1, \s2, \s3, \s4, \s5, \s6, \s7
        .if     \index
        fold    \s7, \s0
        horner  xor, \index-2, \s7, \s0, \s1, \s2, \s3, \s4, \s5, \s6
        .else
        each    swpb, SUM
        store_words 0, BLOCK, \s0, \s1, \s2, \s3, \s4, \s5, \s6, \s7
        .endif
        .endm

        function ghash_multiply
        save_down_to 4
        horner  mov, 14, SUM
        restore_and_return 4
