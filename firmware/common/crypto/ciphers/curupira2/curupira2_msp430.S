/* Curupira-2 with a 96-bit key. The context is the eleven round keys. With their pointer there is
 * one register too few, so the top bytes of columns 0 and 1 wait on the stack and share r15. */
#include "curupira2_layers_msp430.inc"

#define ROUNDS 10
#define KEY r12

/* The stack frame, above the two top bytes. */
#define PAIRS_LEFT 2(sp)
#define BLOCK 4(sp)
#define FRAME_BYTES 6

/* The evolving key is a window that slides up a buffer on the stack, a byte each round. */
#define WINDOW r13
#define ROUND r11
#define BUFFER_BYTES (12 + ROUNDS)

        function mb_cipher_init
        sub     #BUFFER_BYTES, sp
        .irp    offset, 0, 4, 8
        read    mov, r13, r14, r15
        store_words \offset, sp, r14, r15
        .endr
        mov     sp, WINDOW
        clr     ROUND
1:      .irp    i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
        mov.b   @WINDOW+, r14
        .if     \i % 3 == 0
        gamma   r14
        .endif
        mov.b   r14, \i(KEY)
        .endr
        cmp     #ROUNDS, ROUND
        jeq     2f
        mov.b   -12(WINDOW), r14
        xor.b   curupira2_sbox(ROUND), r14
        mov.b   r14, 0(WINDOW)          /* the byte that leaves, times x^16 + x^13 + x^11 + 1 */
        mov     r14, r15
        each    rla, r15, r15
        xor     r14, r15
        each    rla, r15, r15, r15
        xor.b   r15, -1(WINDOW)
        swpb    r15
        xor     r14, r15
        xor.b   r15, -2(WINDOW)
        sub     #11, WINDOW
        add     #12, KEY
        inc     ROUND
        jmp     1b
2:      add     #BUFFER_BYTES, sp
        ret

/* Applies each of the macros `layers` to a column. */
        .macro  apply column, middle, bottom, layers:vararg
        .if     \column == 0
        mov.b   @sp, r15
        .elseif \column == 1
        mov.b   1(sp), r15
        .endif
        .irp    layer, \layers
        .if     \column < 2
        \layer  r15, \middle, \bottom
        .elseif \column == 2
        \layer  r14, \middle, \bottom
        .else
        \layer  r13, \middle, \bottom
        .endif
        .endr
        .if     \column < 2
        mov.b   r15, \column(sp)
        .endif
        .endm

        .macro  add_key cells:vararg
        read    xor.b, KEY, \cells
        .endm

        .macro  forward column:vararg
        apply   \column, gamma, theta, add_key
        .endm

        .macro  backward column:vararg
        apply   \column, gamma, add_key, theta
        .endm

        .macro  without_theta column:vararg
        apply   \column, gamma, add_key
        .endm

/* Loads the block and adds the round key. */
        .macro  enter
        save_down_to 4
        push    r13
        mov     #(ROUNDS - 2) / 2, r15
        push    r15
        read    mov.b, r13, r15, r4, r5
        add_key r15, r4, r5
        push    r15
        read    mov.b, r13, r15, r6, r7, r14, r8, r9
        mov.b   1(r13), r10
        mov.b   2(r13), r11
        mov.b   @r13, r13
        add_key r15, r6, r7, r14, r8, r9, r13, r10, r11
        mov.b   r15, 1(sp)
        .endm

        .macro  last_round_and_return
        columns without_theta
        mov     BLOCK, r12
        store_column r12, 1, r15, r6, r7
        store_column r12, 0, @sp, r4, r5
        store_column r12, 2, r14, r8, r9
        store_column r12, 3, r13, r10, r11
        add     #FRAME_BYTES, sp
        restore_and_return 4
        .endm

        function mb_cipher_encrypt
        enter
        jmp     2f
1:      columns forward
2:      columns_after_pi forward
        dec     PAIRS_LEFT
        jge     1b
        last_round_and_return

        .macro  previous_key
        sub     #24, KEY
        .endm

        function mb_cipher_decrypt
        add     #12 * ROUNDS, KEY
        enter
        jmp     2f
1:      columns backward
2:      previous_key
        columns_after_pi backward
        previous_key
        dec     PAIRS_LEFT
        jge     1b
        last_round_and_return
