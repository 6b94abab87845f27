/* Curupira-2 with a 96-bit key. The context is the eleven round keys, and Y points at them. */
#include "curupira2_layers_avr.inc"

#define ROUNDS 10

/* Loading the key byte straight into the index spares gamma_pi's move. */
        .macro  key_gamma_pi pointer, order:vararg
        .irp    i, \order
        ld      ZL, \pointer
        eor     ZL, CELL(\i)
        ld      CELL(\i), Z
        .endr
        .Lexchanged = 1 - .Lexchanged
        .endm

        .macro  enter
        push_all r16, r17, YL, YH, r22, r23
        movw    YL, r24
        movw    ZL, r22
        load_block Z
        point_at_tables
        .endm

/* Adds the last round key on the way out. */
        .macro  leave
        pop_all XH, XL
        .irp    i, UPWARDS
        ld      ZL, Y+
        eor     ZL, CELL(\i)
        st      X+, ZL
        .endr
        pop_all YH, YL, r17, r16
        clr     r1
        ret
        .endm

        .macro  encrypt_rounds count=4
        .rept   \count
        theta
        key_gamma_pi Y+, UPWARDS
        .endr
        .endm

        function mb_cipher_encrypt
        enter
        key_gamma_pi Y+, UPWARDS
        twice   encrypt_rounds
        encrypt_rounds 1
        leave

        .macro  decrypt_rounds count=4
        .rept   \count
        .irp    i, DOWNWARDS
        ld      ZL, -Y
        eor     CELL(\i), ZL
        .endr
        theta
        gamma_pi
        .endr
        .endm

        function mb_cipher_decrypt
        enter
        subi    YL, lo8(-MB_CIPHER_BYTES)
        sbci    YH, hi8(-MB_CIPHER_BYTES)
        key_gamma_pi -Y, DOWNWARDS
        twice   decrypt_rounds
        decrypt_rounds 1
        sbiw    YL, MB_BLOCK_BYTES
        leave

#define ROUND 28
#define TOP 29

/* Adds the round's constant to the evolving key, and multiplies it as curupira2_step does. */
        .macro  evolve
        mov     ZL, ROUND
        ld      TOP, Z
        eor     TOP, CELL(0)
        .irp    i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
        mov     CELL(\i), CELL(\i + 1)
        .endr
        mov     CELL(11), TOP
        eor     CELL(9), TOP
        clr     ZL
        .irp    shift, 1, 2, 3, 4, 5
        lsr     TOP
        ror     ZL
        .if     \shift == 3 || \shift == 5
        eor     CELL(9), TOP
        eor     CELL(10), ZL
        .endif
        .endr
        .endm

        function mb_cipher_init
        push_all r16, r17, ROUND, TOP
        movw    XL, r24
        movw    ZL, r22
        load_block Z
        ldi     ZH, hi8(curupira2_ram_sbox)
        clr     ROUND
        rjmp    2f
1:      evolve
        inc     ROUND
2:      .irp    top, 0, 3, 6, 9
        mov     ZL, CELL(\top)
        ld      ZL, Z
        st      X+, ZL
        st      X+, CELL(\top + 1)
        st      X+, CELL(\top + 2)
        .endr
        cpi     ROUND, ROUNDS
        brne    1b
        pop_all TOP, ROUND, r17, r16
        clr     r1
        ret
