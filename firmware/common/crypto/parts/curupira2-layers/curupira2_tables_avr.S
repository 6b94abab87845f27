/* The tables that the cipher and the SCT share. */
#include "avr_macros.inc"
#include "curupira2_table.h"

        .global curupira2_ram_sbox, curupira2_times_x
        ram_table curupira2_ram_sbox
        .byte   CURUPIRA2_SBOX
        ram_table curupira2_times_x
        products 0x14D, 0
