/* Skipjack with a byte of the block in each of eight registers. A key byte is xored into the
 * register that indexes F and is never taken out again, so each register holds its byte under a
 * mask that depends on the key alone. The context has, for each of the 128 look-ups, the byte that
 * turns the mask into that look-up's key byte, and then the eight final masks. The round counter
 * is part of the masks too. */
#include "msp430_macros.inc"
#include "skipjack_table.h"

#define LOOKUPS 128
#define CONTEXT r12
#define BLOCK r13

/* Each word is its high byte, then its low one. The words take each other's roles in turn. */
#define W1 r6, r7
#define W2 r8, r9
#define W3 r10, r11
#define W4 r14, r15

        flash_table f_table
        .byte   SKIPJACK_F

        .macro  permute step, high, low
        .rept   2
        \step   \low, \high
        \step   \high, \low
        .endr
        .endm

        .macro  mix from_high, from_low, to_high, to_low
        xor     \from_high, \to_high
        xor     \from_low, \to_low
        .endm

        .macro  rule_a step, add, high, low, other:vararg
        permute \step, \high, \low
        \add    \high, \low, \other
        .endm

        .macro  rule_b step, add, high, low, other:vararg
        \add    \high, \low, \other
        permute \step, \high, \low
        .endm

        .macro  four_of_a step, add
        rule_a  \step, \add, W1, W4
        rule_a  \step, \add, W4, W3
        rule_a  \step, \add, W3, W2
        rule_a  \step, \add, W2, W1
        .endm

        .macro  four_of_b step, add
        rule_b  \step, \add, W1, W2
        rule_b  \step, \add, W4, W1
        rule_b  \step, \add, W3, W4
        rule_b  \step, \add, W2, W3
        .endm

        .macro  store_bytes pointer
        .Lat = 0
        .irp    byte, W1, W2, W3, W4
        mov.b   \byte, .Lat(\pointer)
        .Lat = .Lat + 1
        .endr
        .endm

/* The key schedule runs the rounds on the masks alone, over a context filled with the key. */
#define ROUND r13
#define KEY_BYTE r5

        .macro  change_mask mask, unused
        mov.b   @CONTEXT+, KEY_BYTE
        xor.b   \mask, -1(CONTEXT)
        mov     KEY_BYTE, \mask
        .endm

        .macro  mix_masks from_high, from_low, to_high, to_low
        mix     \from_high, \from_low, \to_high, \to_low
        inc     ROUND
        xor     ROUND, \to_low
        .endm

        function mb_cipher_init
        save_down_to 5
        read    mov, r13, r6, r7, r8, r9, r10
        mov     #13, ROUND              /* copies of the key */
1:      store_words 0, CONTEXT, r6, r7, r8, r9, r10
        add     #10, CONTEXT
        dec     ROUND
        jnz     1b
        sub     #130, CONTEXT
        each    clr, W1, W2, W3, W4
2:      four_of_a change_mask, mix_masks
        bit     #8, ROUND
        jz      2b
3:      four_of_b change_mask, mix_masks
        bit     #8, ROUND
        jnz     3b
        cmp     #32, ROUND
        jne     2b
        store_bytes CONTEXT
        restore_and_return 5

        .macro  look_up index, target
        xor.b   @CONTEXT+, \index
        xor.b   f_table(\index), \target
        .endm

        function mb_cipher_encrypt
        save_down_to 6
        read    mov.b, BLOCK, W1, W2, W3, W4
        .irp    rule, a, a, b, b, a, a, b, b
        four_of_\rule look_up, mix
        .endr
        read    xor.b, CONTEXT, W1, W2, W3, W4
        sub     #8, BLOCK
        store_bytes BLOCK
        restore_and_return 6

/* Decryption is the same instructions in the opposite order. */
        .macro  undo_look_up target, index
        .Llookup = .Llookup - 1
        xor.b   f_table(\index), \target
        xor.b   .Llookup(CONTEXT), \index
        .endm

        function mb_cipher_decrypt
        save_down_to 6
        read    mov.b, BLOCK, W1, W2, W3, W4
        add     #LOOKUPS, CONTEXT
        read    xor.b, CONTEXT, W1, W2, W3, W4
        .Llookup = -8
        .rept   2
        .rept   2
        rule_a  undo_look_up, mix, W2, W3 /* rule B backwards has the shape of rule A */
        rule_a  undo_look_up, mix, W3, W4
        rule_a  undo_look_up, mix, W4, W1
        rule_a  undo_look_up, mix, W1, W2
        .endr
        .rept   2
        rule_b  undo_look_up, mix, W2, W1
        rule_b  undo_look_up, mix, W3, W2
        rule_b  undo_look_up, mix, W4, W3
        rule_b  undo_look_up, mix, W1, W4
        .endr
        .endr
        sub     #8, BLOCK
        store_bytes BLOCK
        restore_and_return 6
