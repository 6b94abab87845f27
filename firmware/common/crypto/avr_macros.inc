/* What the symmetric algorithms' AVR assembly shares. Registers are given by number, so that a
 * macro can compute them: moving bytes about is then mostly a matter of renaming. */
#include "pubkey/avr.inc"

#define XL 26
#define XH 27
#define YL 28
#define YH 29
#define ZL 30
#define ZH 31

/* A table on a 256-byte boundary is indexed by a pointer's low byte alone. RAM saves a cycle a
 * look-up. The linker puts plain .data first, at 0x100, so the alignment wastes none of it. */
        .macro  ram_table name
        .data
        .global __do_copy_data
        .balign 256
\name:
        .endm

        .macro  flash_table name
        .section .progmem.data.\name,"a",@progbits
        .balign 256
\name:
        .endm

/* Every byte of GF(2^8) times x + `constant_term`. `modulus` has its x^8 term. */
        .macro  products modulus, constant_term
        .Lfactor = 0
        .rept   256
        .byte   (.Lfactor << 1) ^ ((.Lfactor >> 7) * \modulus) ^ (.Lfactor * \constant_term)
        .Lfactor = .Lfactor + 1
        .endr
        .endm

        .macro  push_all registers:vararg
        .irp    register, \registers
        push    \register
        .endr
        .endm

        .macro  pop_all registers:vararg
        .irp    register, \registers
        pop     \register
        .endr
        .endm

/* Loads `count` registers, from `first` up, through a pointer that advances. */
        .macro  load first, count, pointer
        ld      \first, \pointer+
        .if     \count > 1
        load    (\first+1), (\count-1), \pointer
        .endif
        .endm

        .macro  store pointer, first, count
        st      \pointer+, \first
        .if     \count > 1
        store   \pointer, (\first+1), (\count-1)
        .endif
        .endm

/* Runs a macro twice from one copy of its code. The T flag counts, which spares a register. */
        .macro  twice body
        clt
.Lagain\@:
        \body
        brts    .Ldone\@
        set
        rjmp    .Lagain\@
.Ldone\@:
        .endm

/* Byte i of a little-endian 32-bit word that is rotated right by `turn` bytes. */
#define BYTE_OF(word, turn, i) ((word)+(((i)+(turn))&3))

/* One instruction, or a carry chain, on two 32-bit words that are each rotated right by bytes. */
        .macro  on_words first, rest, to, from, to_turn=0, from_turn=0
        \first  BYTE_OF(\to, \to_turn, 0), BYTE_OF(\from, \from_turn, 0)
        .irp    i, 1, 2, 3
        \rest   BYTE_OF(\to, \to_turn, \i), BYTE_OF(\from, \from_turn, \i)
        .endr
        .endm

        .macro  copy_word to, from
        movw    \to, \from
        movw    \to + 2, \from + 2
        .endm

/* Rotates a 32-bit word right by `turn` bytes and left by n bits, into another word. The register
 * `power` holds 2^n. Takes 14 cycles for any n, and overwrites r0 and r1. */
        .macro  rotate_word to, from, power, turn=0
        mul     BYTE_OF(\from, \turn, 0), \power
        movw    \to, r0
        mul     BYTE_OF(\from, \turn, 2), \power
        movw    \to + 2, r0
        mul     BYTE_OF(\from, \turn, 1), \power
        or      \to + 1, r0
        or      \to + 2, r1
        mul     BYTE_OF(\from, \turn, 3), \power
        or      \to + 3, r0
        or      \to, r1
        .endm
