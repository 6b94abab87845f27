/* A bare MSP430F1611 image. Variables start as zero or from .data, which start.S copies. */
MEMORY {
    ram : ORIGIN = 0x1100, LENGTH = 0x2800
    rom : ORIGIN = 0x4000, LENGTH = 0xBFE0
    vectors : ORIGIN = 0xFFE0, LENGTH = 0x20
}
SECTIONS {
    .text : { *(.first) *(.text*) *(.rodata*) . = ALIGN(2); } > rom
    .data : { data_start = .; *(.data*) . = ALIGN(2); data_end = .; } > ram AT > rom
    .bss (NOLOAD) : { *(.bss*) . = ALIGN(2); __bss_end = .; } > ram
    .vectors : { KEEP(*(.vectors)) } > vectors
    data_image = LOADADDR(.data);
    /DISCARD/ : { *(__interrupt_vector_*) }
}
