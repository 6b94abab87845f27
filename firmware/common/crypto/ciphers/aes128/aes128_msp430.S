/* AES-128 by tables that join SubBytes to MixColumns, with the state in eight registers.
 * Decryption is the equivalent inverse cipher (FIPS 197, 5.3.5).
 *
 * Encryption takes the columns from last to first, and decryption from first to last. Either way,
 * row r of the column in place p then comes from place p - r, and one round serves both. The
 * context is the round keys of encryption, then those of decryption, each in the order of use. */
#include "aes128_tables.h"
#include "msp430_macros.inc"

#define ROUNDS 10
#define SCHEDULE_BYTES (16 * (ROUNDS + 1))

/* Rows 0 and 1, and rows 2 and 3, of the column in each place. */
#define TOP0 r4
#define BOTTOM0 r5
#define TOP1 r6
#define BOTTOM1 r7
#define TOP2 r8
#define BOTTOM2 r9
#define TOP3 r10
#define BOTTOM3 r11
#define FIRST_TO_LAST TOP0, BOTTOM0, TOP1, BOTTOM1, TOP2, BOTTOM2, TOP3, BOTTOM3
#define LAST_TO_FIRST TOP3, BOTTOM3, TOP2, BOTTOM2, TOP1, BOTTOM1, TOP0, BOTTOM0
#define KEY r12
#define INDEX r13
#define SPARE_TOP r14
#define SPARE_BOTTOM r15

        .macro  product_pairs low_factor, high_factor, box:vararg
        .irp    value, \box
        product_byte \value, \low_factor, 0x11B
        product_byte \value, \high_factor, 0x11B
        .endr
        .endm

/* The box, and four tables of words for the matrix whose first row is a, b, c, d. Table r has what
 * a byte in row r gives to the top of its column, and a byte in row r + 2 to the bottom. */
        .macro  tables name, a, b, c, d, box:vararg
        flash_table \name\()_box
        .byte   \box
        flash_table \name\()_mix
        product_pairs \a, \d, \box
        product_pairs \b, \a, \box
        product_pairs \c, \b, \box
        product_pairs \d, \c, \box
        .endm

        tables  forward, 2, 3, 1, 1, AES_SBOX
        tables  inverse, 14, 11, 13, 9, AES_INVERSE_SBOX

/* INDEX = the next byte of `word`; `swap` if that is in its upper half. */
        .macro  take word, swap
        .if     \swap
        swpb    \word
        .endif
        mov.b   \word, INDEX
        .endm

        .macro  add_products instruction, direction, row, top, bottom
        rla     INDEX
        \instruction \direction\()_mix+512*\row(INDEX), \top
        \instruction \direction\()_mix+512*(\row^2)(INDEX), \bottom
        .endm

/* A new column from the words that hold its rows. `swapped`: rows 0 and 2 are upper halves. */
        .macro  mixed_column direction, top, bottom, row0, row1, row2, row3, swapped=0
        read    mov, KEY, \top, \bottom
        take    \row0, \swapped
        add_products xor, \direction, 0, \top, \bottom
        take    \row1, 1
        add_products xor, \direction, 1, \top, \bottom
        take    \row2, \swapped
        add_products xor, \direction, 2, \top, \bottom
        take    \row3, 1
        add_products xor, \direction, 3, \top, \bottom
        .endm

        .macro  plain_word direction, word, even_row, odd_row, swapped
        take    \odd_row, 1
        mov.b   \direction\()_box(INDEX), \word
        swpb    \word
        take    \even_row, \swapped
        mov.b   \direction\()_box(INDEX), INDEX
        xor     INDEX, \word
        xor     @KEY+, \word
        .endm

        .macro  plain_column direction, top, bottom, row0, row1, row2, row3, swapped=0
        plain_word \direction, \top, \row0, \row1, \swapped
        plain_word \direction, \bottom, \row2, \row3, \swapped
        .endm

/* From the third on, a new column goes into registers whose two bytes have been used. */
        .macro  round column, direction
        \column \direction, SPARE_TOP, SPARE_BOTTOM, TOP0, TOP3, BOTTOM2, BOTTOM1
        each    push, SPARE_TOP, SPARE_BOTTOM
        \column \direction, SPARE_TOP, SPARE_BOTTOM, TOP1, TOP0, BOTTOM3, BOTTOM2
        \column \direction, TOP0, BOTTOM2, TOP2, TOP1, BOTTOM0, BOTTOM3
        \column \direction, TOP1, BOTTOM3, TOP3, TOP2, BOTTOM1, BOTTOM0, 1
        mov     TOP0, TOP2
        mov     TOP1, TOP3
        mov     SPARE_TOP, TOP1
        mov     SPARE_BOTTOM, BOTTOM1
        each    pop, BOTTOM0, TOP0
        .endm

        .macro  cipher direction, block:vararg
        save_down_to 4
        push    r13
        read    mov, r13, \block
        read    xor, KEY, FIRST_TO_LAST
        mov     KEY, INDEX
        add     #16 * (ROUNDS - 1), INDEX
        push    INDEX
1:      round   mixed_column, \direction
        cmp     @sp, KEY
        jne     1b
        round   plain_column, \direction
        incd    sp
        pop     r13
        store_words 0, r13, \block
        restore_and_return 4
        .endm

        function mb_cipher_encrypt
        cipher  forward, LAST_TO_FIRST

        function mb_cipher_decrypt
        add     #SCHEDULE_BYTES, KEY
        cipher  inverse, FIRST_TO_LAST

/* The key schedule has column c in place c. */
#define INVERSE_KEY r14
#define CONSTANT r15

/* Xors the S-box's image of the byte at `offset` into a word's low half, and swaps the halves. */
        .macro  add_substitute offset, word
        mov.b   \offset(KEY), INDEX
        mov.b   forward_box(INDEX), INDEX
        xor     INDEX, \word
        swpb    \word
        .endm

/* InvMixColumns of the column at KEY. The S-box cancels the inverse one in the tables. */
        .macro  unmix_row instruction, row
        mov.b   @KEY+, INDEX
        mov.b   forward_box(INDEX), INDEX
        add_products \instruction, inverse, \row, TOP0, BOTTOM0
        .endm

        function mb_cipher_init
        save_down_to 4
        read    mov, r13, FIRST_TO_LAST
        mov     KEY, INVERSE_KEY
        add     #2 * SCHEDULE_BYTES - 16, INVERSE_KEY
        mov     #1, CONSTANT
        jmp     2f
1:      xor     CONSTANT, TOP0
        add_substitute 1, TOP0
        add_substitute 2, TOP0
        add_substitute 3, BOTTOM0
        add_substitute 0, BOTTOM0
        xor     TOP0, TOP1
        xor     TOP1, TOP2
        xor     TOP2, TOP3
        xor     BOTTOM0, BOTTOM1
        xor     BOTTOM1, BOTTOM2
        xor     BOTTOM2, BOTTOM3
        add     #16, KEY
        sub     #16, INVERSE_KEY
        rla.b   CONSTANT
        jnc     2f
        mov     #0x1B, CONSTANT
2:      store_words 0, KEY, LAST_TO_FIRST
        store_words 0, INVERSE_KEY, FIRST_TO_LAST
        cmp     #0x6C, CONSTANT         /* the constant that an eleventh round would have */
        jne     1b

        add     #32, KEY                /* all of decryption's keys but the first and last */
        mov     #4 * (ROUNDS - 1), r15
3:      unmix_row mov, 0
        .irp    row, 1, 2, 3
        unmix_row xor, \row
        .endr
        store_words -4, KEY, TOP0, BOTTOM0
        dec     r15
        jnz     3b
        restore_and_return 4
