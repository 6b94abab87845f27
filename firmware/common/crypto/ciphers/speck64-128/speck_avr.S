/* Speck64/128 with all rounds unrolled. The context is the round keys.
 *
 * The rotation of x by a byte is a renaming: .Lturn counts them. The multiplier rotates y into
 * the spare word, and the two then change roles. */
#include "avr_macros.inc"

#define ROUNDS 27
#define WORD_X 18
#define POWER 28

/* y's two homes: r22 to r25, and r16, r17 with Z. Each is two pairs, as `movw` needs. */
#define HOME_BYTE(home, i) ((home)*(22+(i))+(1-(home))*(16+(i)+((i)/2)*12))
#define Y_BYTE(i) HOME_BYTE(.Lhome, (i)&3)
#define SPARE_BYTE(i) HOME_BYTE(1-.Lhome, (i)&3)
#define X_BYTE(i) BYTE_OF(WORD_X, .Lturn, i)

/* As rotate_word, between the two homes. */
        .macro  rotate_y turn
        .irp    i, 0, 2
        mul     Y_BYTE(\i + \turn), POWER
        movw    SPARE_BYTE(\i), r0
        .endr
        .irp    i, 1, 3
        mul     Y_BYTE(\i + \turn), POWER
        or      SPARE_BYTE(\i), r0
        or      SPARE_BYTE(\i + 1), r1
        .endr
        .Lhome = 1 - .Lhome
        .endm

        .macro  y_into_x first, rest
        \first  X_BYTE(0), Y_BYTE(0)
        .irp    i, 1, 2, 3
        \rest   X_BYTE(\i), Y_BYTE(\i)
        .endr
        .endm

        .macro  xor_x_into_y
        .irp    i, 0, 1, 2, 3
        eor     Y_BYTE(\i), X_BYTE(\i)
        .endr
        .endm

        .macro  xor_key_into_x pointer, order:vararg
        .irp    i, \order
        ld      r0, \pointer
        eor     X_BYTE(\i), r0
        .endr
        .endm

        .macro  enter bits
        push_all r16, r17, POWER, r22, r23
        movw    XL, r24
        movw    ZL, r22
        .Lhome = 1
        .Lturn = 0
        load    Y_BYTE(0), 4, Z
        load    WORD_X, 4, Z
        ldi     POWER, 1 << \bits
        .endm

        .macro  leave
        pop_all XH, XL
        .irp    i, 0, 1, 2, 3
        st      X+, Y_BYTE(\i)
        .endr
        .irp    i, 0, 1, 2, 3
        st      X+, X_BYTE(\i)
        .endr
        pop_all POWER, r17, r16
        clr     r1
        ret
        .endm

        function mb_cipher_encrypt
        enter   3
        .rept   ROUNDS
        .Lturn = .Lturn + 1
        y_into_x add, adc
        xor_key_into_x X+, 0, 1, 2, 3
        rotate_y 0
        xor_x_into_y
        .endr
        leave

        function mb_cipher_decrypt
        enter   (8-3)
        subi    XL, lo8(-4 * ROUNDS)
        sbci    XH, hi8(-4 * ROUNDS)
        .rept   ROUNDS
        xor_x_into_y
        rotate_y 1
        xor_key_into_x -X, 3, 2, 1, 0
        y_into_x sub, sbc
        .Lturn = .Lturn - 1
        .endr
        leave

/* The key schedule: the same round on k and a queue of three words, with its number as the key. */
#define KEY 6
#define FIRST 10
#define SECOND 14
#define THIRD 18
#define ROTATED 22
#define EIGHT 30
#define NUMBER 31

        function mb_cipher_init
        each    push, KEY, 17
        movw    XL, r24
        movw    ZL, r22
        load    KEY, 16, Z
        store   X, KEY, 4
        ldi     EIGHT, 1 << 3
        clr     NUMBER
1:      on_words add, adc, FIRST, KEY, to_turn=1
        eor     FIRST + 1, NUMBER
        rotate_word ROTATED, KEY, EIGHT
        on_words mov, mov, KEY, FIRST, from_turn=1
        copy_word FIRST, SECOND
        copy_word SECOND, THIRD
        copy_word THIRD, KEY
        on_words eor, eor, KEY, ROTATED
        store   X, KEY, 4
        inc     NUMBER
        cpi     NUMBER, ROUNDS - 1
        brne    1b
        each    pop, 17, KEY
        clr     r1
        ret
