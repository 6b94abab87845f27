/* The tables that the cipher and the SCT share. The S-box is that of the C. */
#include "msp430_macros.inc"

        .irp    factor, 4, 6
        .global curupira2_times_\factor
        flash_table curupira2_times_\factor
        .Lvalue = 0
        .rept   256
        product_byte .Lvalue, \factor, 0x14D
        .Lvalue = .Lvalue + 1
        .endr
        .endr
