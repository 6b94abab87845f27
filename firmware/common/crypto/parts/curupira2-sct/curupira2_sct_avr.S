/* The square complete transform: four rounds of Curupira-2 without a key. */
#include "curupira2_layers_avr.inc"

        .macro  two_rounds
        .rept   2
        gamma_pi
        theta
        .endr
        .endm

        function mb_permute
        push_all r16, r17, r24, r25
        movw    ZL, r24
        load_block Z
        point_at_tables
        twice   two_rounds
        pop_all ZH, ZL
        .irp    i, UPWARDS
        st      Z+, CELL(\i)
        .endr
        pop_all r17, r16
        clr     r1
        ret
