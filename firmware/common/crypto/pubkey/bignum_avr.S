/* bignum.h for AVR, with 64-bit digits. No branch depends on the numbers. */
#include "avr.inc"

DIGIT = 2       /* 8 registers */
WINDOW = 10     /* 8 registers: the bytes of the sum that are still growing, as a ring */
PRODUCTS = 18   /* 6 registers */
BYTE = 24
LIMBS = 25

/* MUL destroys the carry, so four products that do not overlap are gathered and then added in one
 * chain. The last stays in r1:r0. */
        .macro  gather_rest parity
        mul     BYTE, DIGIT + \parity + 2
        movw    PRODUCTS + 2, r0
        mul     BYTE, DIGIT + \parity + 4
        movw    PRODUCTS + 4, r0
        mul     BYTE, DIGIT + \parity + 6
        .endm

        .macro  add_gathered place
        add     WINDOW + (\place) % 8, PRODUCTS
        .irp    i, 1, 2, 3, 4, 5
        adc     WINDOW + (\place + \i) % 8, PRODUCTS + \i
        .endr
        adc     WINDOW + (\place + 6) % 8, r0
        adc     WINDOW + (\place + 7) % 8, r1
        .endm

/* One byte of a, times the digit: 47 cycles for 8 products. */
        .macro  multiply_byte place
        ld      BYTE, X+
        mul     BYTE, DIGIT
        ld      PRODUCTS, Z             /* a product plus a byte still fits 16 bits */
        clr     PRODUCTS + 1
        add     PRODUCTS, r0
        adc     PRODUCTS + 1, r1
        gather_rest 0
        add_gathered \place
        st      Z+, WINDOW + \place
        clr     WINDOW + \place         /* now the top of the ring */
        rol     WINDOW + \place
        mul     BYTE, DIGIT + 1
        movw    PRODUCTS, r0
        gather_rest 1
        add_gathered (\place + 1)
        .endm

        function mb_bignum_add_product
        each    push, 2, 19             /* r19:r18, the carry's address, last */
        movw    r30, r20
        .irp    i, 0, 1, 2, 3, 4, 5, 6, 7
        ld      DIGIT + \i, Z+
        .endr
        movw    r30, r24
        movw    r26, r22
        mov     LIMBS, r16
        each    clr, WINDOW, (WINDOW + 1)
        .irp    i, 2, 4, 6
        movw    WINDOW + \i, WINDOW
        .endr
1:      .irp    place, 0, 1, 2, 3, 4, 5, 6, 7
        multiply_byte \place
        .endr
        subi    LIMBS, 4
        breq    2f
        rjmp    1b
2:      each    pop, 31, 30
        .irp    i, 0, 1, 2, 3, 4, 5, 6, 7
        st      Z+, WINDOW + \i
        .endr
        each    pop, 17, 2
        clr     r1
        ret

        function mb_bignum_add_masked
        movw    r30, r24
        movw    r26, r22
        lsr     r18
        lsr     r18                     /* leaves the carry clear */
1:      .rept   8
        ld      r22, X+
        and     r22, r20
        ld      r23, Z
        adc     r23, r22
        st      Z+, r23
        .endr
        dec     r18
        brne    1b
        sbc     r24, r24
        mov     r25, r24
        ret
