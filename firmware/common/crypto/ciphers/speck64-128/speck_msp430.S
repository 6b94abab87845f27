/* Speck64/128, unrolled: 23 cycles a round. The context is the round keys. */
#include "msp430_macros.inc"

#define ROUNDS 27
#define KEY r12
#define BLOCK r13
#define SCRATCH r11
#define X_LOW r14
#define X_HIGH r15
#define Y_LOW r9
#define Y_HIGH r10
#define X X_LOW, X_HIGH
#define Y Y_LOW, Y_HIGH

        .macro  add_y low, high
        rotate_right_8 \low, \high, SCRATCH
        add     Y_LOW, \low
        addc    Y_HIGH, \high
        .endm

        .macro  xor_into_y low, high
        xor     \low, Y_LOW
        xor     \high, Y_HIGH
        .endm

/* The schedule is the round function, with y the round key and x each of three words in turn. */
#define ROUND r13

        .macro  next_key low, high
        add_y   \low, \high
        xor     ROUND, \low
        rotate_left 3, Y
        xor_into_y \low, \high
        add     #4, KEY
        store_words 0, KEY, Y
        inc     ROUND
        .endm

        function mb_cipher_init
        save_down_to 5
        read    mov, r13, Y, r14, r15, r5, r6, r7, r8
        store_words 0, KEY, Y
        clr     ROUND
        jmp     2f
1:      next_key r7, r8
2:      next_key r14, r15
        next_key r5, r6
        cmp     #ROUNDS - 1, ROUND
        jne     1b
        restore_and_return 5

        function mb_cipher_encrypt
        save_down_to 9
        read    mov, BLOCK, Y, X
        .rept   ROUNDS
        add_y   X
        read    xor, KEY, X
        rotate_left 3, Y
        xor_into_y X
        .endr
        store_words -8, BLOCK, Y, X
        restore_and_return 9

        function mb_cipher_decrypt
        save_down_to 9
        read    mov, BLOCK, Y, X
        .Lkey = 4 * ROUNDS
        .rept   ROUNDS
        .Lkey = .Lkey - 4
        xor_into_y X
        rotate_left -3, Y
        xor     .Lkey(KEY), X_LOW
        xor     .Lkey+2(KEY), X_HIGH
        sub     Y_LOW, X_LOW
        subc    Y_HIGH, X_HIGH
        rotate_left_8 X, SCRATCH
        .endr
        store_words -8, BLOCK, Y, X
        restore_and_return 9
