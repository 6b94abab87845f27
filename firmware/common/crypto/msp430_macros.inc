/* What the symmetric algorithms' MSP430 assembly shares. An instruction on registers takes one
 * cycle; a source @rN or @rN+ adds one, a source x(rN) two, and a destination in memory three
 * (SLAU049, 3.4.4). A byte instruction clears the upper half of its destination register.
 *
 * LLVM 19 drops, without a message, an instruction with an operand that starts with a bracket. */
#include "pubkey/msp430.inc"

        .macro  flash_table name
        .section .rodata.\name,"a",@progbits
        .p2align 1
\name:
        .endm

/* Saves and restores r10 down to r`lowest`. */
        .macro  save_down_to lowest
        .irp    number, 10, 9, 8, 7, 6, 5, 4
        .if     \number >= \lowest
        push    r\number
        .endif
        .endr
        .endm

        .macro  restore_and_return lowest
        .irp    number, 4, 5, 6, 7, 8, 9, 10
        .if     \number >= \lowest
        pop     r\number
        .endif
        .endr
        ret
        .endm

/* `instruction` from successive places at `pointer`, which advances, into each register. */
        .macro  read instruction, pointer, registers:vararg
        .irp    register, \registers
        \instruction @\pointer+, \register
        .endr
        .endm

        .macro  store_words offset, pointer, registers:vararg
        .Lstored = \offset
        .irp    register, \registers
        mov     \register, .Lstored(\pointer)
        .Lstored = .Lstored + 2
        .endr
        .endm

/* Emits `value` times `factor` in GF(2^8). `factor` is below 16; `modulus` has its x^8 term. */
        .macro  product_byte value, factor, modulus
        .Lproduct = 0
        .irp    bit, 3, 2, 1, 0
        .Lproduct = (.Lproduct << 1) ^ ((.Lproduct >> 7) * \modulus) ^ (((\factor >> \bit) & 1) * \value)
        .endr
        .byte   .Lproduct
        .endm

/* Rotations of a 32-bit word. By bits, to the right if `count` is negative: 3 cycles each. */
        .macro  rotate_left count, low, high
        .if     \count > 0
        .rept   \count
        rla     \low
        rlc     \high
        adc     \low
        .endr
        .else
        .rept   -(\count)
        bit     #1, \low
        each    rrc, \high, \low
        .endr
        .endif
        .endm

        .macro  exchange_low_bytes first, second, scratch
        mov.b   \first, \scratch
        xor.b   \second, \scratch
        xor     \scratch, \first
        xor     \scratch, \second
        .endm

        .macro  rotate_left_8 low, high, scratch
        each    swpb, \low, \high
        exchange_low_bytes \low, \high, \scratch
        .endm

        .macro  rotate_right_8 low, high, scratch
        exchange_low_bytes \low, \high, \scratch
        each    swpb, \low, \high
        .endm
