/* RC5-32/12/8. Each of the 32 rotations is a routine of its own, and all take the same time. The
 * hardware multiplier would be no faster, and is not safe from interrupts. The context is the
 * subkeys. */
#include "msp430_macros.inc"

#define ROUNDS 12
#define SUBKEYS (2 * ROUNDS + 2)
#define KEY r12
#define BLOCK r13
#define SCRATCH r11

/* The half that the routines rotate, and the other one. */
#define NEW_LOW r14
#define NEW_HIGH r15
#define OLD_LOW r9
#define OLD_HIGH r10
#define NEW NEW_LOW, NEW_HIGH
#define OLD OLD_LOW, OLD_HIGH

/* A routine is 15 one-cycle instructions and a return. */
#define ROUTINE_BYTES 32

/* By the nearest whole bytes, then by bits. A tie goes to the even number, which costs less. */
        .macro  rotation count
        .Lbytes = (\count + 3 + ((\count >> 3) & 1)) / 8
        .Lbits = \count - 8 * .Lbytes
        .Lcycles = 3 * .Lbits
        .if     .Lbits < 0
        .Lcycles = -.Lcycles
        .endif
        .if     .Lbytes == 1
        rotate_left_8 NEW, SCRATCH
        .Lcycles = .Lcycles + 6
        .elseif .Lbytes == 2
        mov     NEW_LOW, SCRATCH
        mov     NEW_HIGH, NEW_LOW
        mov     SCRATCH, NEW_HIGH
        .Lcycles = .Lcycles + 3
        .elseif .Lbytes == 3
        rotate_right_8 NEW, SCRATCH
        .Lcycles = .Lcycles + 6
        .endif
        rotate_left .Lbits, NEW
        .rept   15 - .Lcycles
        nop
        .endr
        ret
        .endm

        function rc5_rotations
        .Lcount = 0
        .rept   32
        rotation .Lcount
        .Lcount = .Lcount + 1
        .endr

        .macro  routine_table name, direction
        flash_table \name
        .Lcount = 0
        .rept   32
        .word   rc5_rotations + ROUTINE_BYTES * ((\direction * .Lcount) & 31)
        .Lcount = .Lcount + 1
        .endr
        .endm

        routine_table to_the_left, 1
        routine_table to_the_right, -1

        .macro  rotate table, count
        mov     \count, SCRATCH
        rla     SCRATCH
        and     #62, SCRATCH
        call    \table(SCRATCH)
        .endm

        .macro  xor32 from_low, from_high, to_low, to_high
        xor     \from_low, \to_low
        xor     \from_high, \to_high
        .endm

        .macro  add32 from_low, from_high, to_low, to_high
        add     \from_low, \to_low
        addc    \from_high, \to_high
        .endm

        .macro  add_subkey low, high
        add     @KEY+, \low
        addc    @KEY+, \high
        .endm

        .macro  subtract_subkey offset, low, high
        sub     \offset(KEY), \low
        subc    \offset+2(KEY), \high
        .endm

        function mb_cipher_encrypt
        save_down_to 9
        read    mov, BLOCK, OLD, NEW
        add_subkey OLD
        add_subkey NEW
        .rept   2 * ROUNDS
        xor32   OLD, NEW                /* these two also exchange the halves */
        xor32   NEW, OLD
        rotate  to_the_left, OLD_LOW
        add_subkey NEW
        .endr
        store_words -8, BLOCK, OLD, NEW
        restore_and_return 9

        function mb_cipher_decrypt
        save_down_to 9
        read    mov, BLOCK, OLD, NEW
        .Lsubkey = 4 * SUBKEYS
        .rept   2 * ROUNDS
        .Lsubkey = .Lsubkey - 4
        subtract_subkey .Lsubkey, NEW
        rotate  to_the_right, OLD_LOW
        xor32   NEW, OLD
        xor32   OLD, NEW
        .endr
        subtract_subkey 4, NEW
        subtract_subkey 0, OLD
        store_words -8, BLOCK, OLD, NEW
        restore_and_return 9

/* In the schedule, OLD is A and NEW is B. */
#define FIRST_WORD r4, r5
#define SECOND_WORD r6, r7
#define STEPS_LEFT r13
#define PASSES_LEFT r8

        .macro  mix_in low, high
        add32   NEW, OLD
        add_subkey OLD
        rotate_left 3, OLD
        store_words -4, KEY, OLD
        add32   OLD, NEW
        add32   NEW, \low, \high
        mov     NEW_LOW, SCRATCH
        mov     \low, NEW_LOW
        mov     \high, NEW_HIGH
        rotate  to_the_left, SCRATCH
        mov     NEW_LOW, \low
        mov     NEW_HIGH, \high
        .endm

        function mb_cipher_init
        save_down_to 4
        read    mov, r13, FIRST_WORD, SECOND_WORD
        mov     #0x5163, OLD_LOW        /* P32 */
        mov     #0xB7E1, OLD_HIGH
        mov     #SUBKEYS, STEPS_LEFT
1:      store_words 0, KEY, OLD
        add     #0x79B9, OLD_LOW        /* Q32 */
        addc    #0x9E37, OLD_HIGH
        add     #4, KEY
        dec     STEPS_LEFT
        jnz     1b
        each    clr, OLD, NEW
        mov     #3, PASSES_LEFT
2:      sub     #4 * SUBKEYS, KEY
        mov     #SUBKEYS, STEPS_LEFT
3:      mix_in  FIRST_WORD
        mix_in  SECOND_WORD
        decd    STEPS_LEFT
        jnz     3b
        dec     PASSES_LEFT
        jnz     2b
        restore_and_return 4
