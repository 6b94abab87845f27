/* RC5-32/12/8 in constant time. The context is the subkeys.
 *
 * A rotation's count picks one of 32 slots. The slot loads the power of two that rotates by bits,
 * and jumps to one of four copies of the half-round, which rotates by bytes through renaming. */
#include "avr_macros.inc"

#define SUBKEYS 26
#define ROTATED 12
#define POWER 16
#define END 17 /* the low byte of X after the last half-round */
#define A 18
#define B 22

        .macro  slots half_round, direction
        .Lcount = 0
        .rept   32
        .Lleft = (\direction * .Lcount) & 31
        ldi     POWER, 1 << (.Lleft & 7)
        .irp    bytes, 0, 1, 2, 3
        .if     .Lleft / 8 == \bytes
        rjmp    \half_round\()_\bytes
        .endif
        .endr
        .Lcount = .Lcount + 1
        .endr
        .endm

/* Both halves' slots share the high byte of their word address, so ZH is set once. */
        .macro  slot_tables first, second, direction
        .section .text.\first,"ax",@progbits
        .balign 256
\first: slots   \first, \direction
\second: slots  \second, \direction
        .endm

        .macro  point_at_slot table, count
        mov     ZL, \count
        lsl     ZL
        andi    ZL, 2 * 31
        ori     ZL, pm_lo8(\table)
        .endm

        .macro  enter table
        each    push, ROTATED, END
        push_all r22, r23
        movw    XL, r24
        movw    ZL, r22
        load    A, 8, Z
        ldi     ZH, pm_hi8(\table)
        .endm

        .macro  leave
        pop_all ZH, ZL
        store   Z, A, 8
        each    pop, END, ROTATED
        clr     r1
        ret
        .endm

        .macro  encrypt_half word, other, bytes
        on_words eor, eor, \word, \other
        rotate_word ROTATED, \word, POWER
        load    \word, 4, X
        on_words add, adc, \word, ROTATED, from_turn=-\bytes
        .endm

        function mb_cipher_encrypt
        enter   encrypt_a
        mov     END, XL
        subi    END, -4 * SUBKEYS
        .irp    word, A, B
        load    ROTATED, 4, X
        on_words add, adc, \word, ROTATED
        .endr
        point_at_slot encrypt_a, B
        ijmp

        slot_tables encrypt_a, encrypt_b, 1
        .irp    bytes, 0, 1, 2, 3
encrypt_a_\bytes:
        encrypt_half A, B, \bytes
        point_at_slot encrypt_b, A
        ijmp
encrypt_b_\bytes:
        encrypt_half B, A, \bytes
        point_at_slot encrypt_a, B
        cpse    XL, END
        ijmp
        rjmp    encrypted
        .endr
encrypted:
        leave

        .macro  subtract_subkey word
        .irp    i, 3, 2, 1, 0
        ld      ROTATED + \i, -X
        .endr
        on_words sub, sbc, \word, ROTATED
        .endm

        .macro  decrypt_half word, other, bytes
        subtract_subkey \word
        rotate_word ROTATED, \word, POWER
        copy_word \word, \other
        on_words eor, eor, \word, ROTATED, from_turn=-\bytes
        .endm

        function mb_cipher_decrypt
        enter   decrypt_b
        mov     END, XL
        subi    END, -8
        subi    XL, lo8(-4 * SUBKEYS)
        sbci    XH, hi8(-4 * SUBKEYS)
        point_at_slot decrypt_b, A
        ijmp

        slot_tables decrypt_b, decrypt_a, -1
        .irp    bytes, 0, 1, 2, 3
decrypt_b_\bytes:
        decrypt_half B, A, \bytes
        point_at_slot decrypt_a, B
        ijmp
decrypt_a_\bytes:
        decrypt_half A, B, \bytes
        point_at_slot decrypt_b, A
        cpse    XL, END
        ijmp
        rjmp    decrypted
        .endr
decrypted:
        subtract_subkey B
        subtract_subkey A
        leave

/* The key schedule. CURRENT and NEXT are the two words of L. */
#define NEXT 4
#define CURRENT 8
#define COUNT 17
#define PASSES_LEFT 26
#define SUBKEYS_LEFT 27

/* An instruction takes as long skipped as done, which keeps the time constant. */
        .macro  if_count_has bit, instruction:vararg
        sbrc    COUNT, \bit
        \instruction
        .endm

        .macro  rotate_by_count to, from
        ldi     POWER, 1
        if_count_has 1, ldi POWER, 4
        if_count_has 0, lsl POWER
        if_count_has 2, swap POWER
        rotate_word ROTATED, \from, POWER
        copy_word \to, ROTATED
        if_count_has 4, movw \to, ROTATED+2
        if_count_has 4, movw \to+2, ROTATED
        mov     r0, \to + 3
        .irp    i, 3, 2, 1
        if_count_has 3, mov \to+\i, \to+\i-1
        .endr
        if_count_has 3, mov \to, r0
        .endm

        .macro  with_constant first, rest, word, value
        \first  \word, lo8(\value)
        \rest   \word + 1, hi8(\value)
        \rest   \word + 2, hlo8(\value)
        \rest   \word + 3, hhi8(\value)
        .endm

        function mb_cipher_init
        each    push, NEXT, COUNT
        movw    XL, r22
        load    CURRENT, 4, X
        load    NEXT, 4, X
        movw    ZL, r24
        with_constant ldi, ldi, A, 0xB7E15163
        ldi     SUBKEYS_LEFT, SUBKEYS
1:      store   Z, A, 4
        with_constant subi, sbci, A, -0x9E3779B9
        dec     SUBKEYS_LEFT
        brne    1b

        with_constant ldi, ldi, A, 0
        copy_word B, A
        ldi     PASSES_LEFT, 3
2:      subi    ZL, 4 * SUBKEYS
        sbci    ZH, 0
        ldi     SUBKEYS_LEFT, SUBKEYS
3:      .irp    i, 0, 1, 2, 3
        ldd     ROTATED + \i, Z + \i
        .endr
        on_words add, adc, ROTATED, A
        on_words add, adc, ROTATED, B
        ldi     POWER, 1 << 3
        rotate_word A, ROTATED, POWER
        store   Z, A, 4
        on_words add, adc, B, A
        on_words add, adc, CURRENT, B
        mov     COUNT, B
        rotate_by_count B, CURRENT
        copy_word CURRENT, NEXT
        copy_word NEXT, B
        dec     SUBKEYS_LEFT
        breq    4f
        rjmp    3b
4:      dec     PASSES_LEFT
        breq    5f
        rjmp    2b
5:      each    pop, COUNT, NEXT
        clr     r1
        ret
