/* MSP430F1611 memory map (SLAS368). The register addresses come from msp430mcu's periph.x. */
MEMORY {
    ram (rw) : ORIGIN = 0x1100, LENGTH = 10K
    rom (rx) : ORIGIN = 0x4000, LENGTH = 48K - 32
    vectors (r) : ORIGIN = 0xFFE0, LENGTH = 32
}

ENTRY(_start)

SECTIONS {
    .text : {
        *(.text .text.*)
        *(.rodata .rodata.* .progmem .progmem.*)
        . = ALIGN(2);
    } > rom

    .data : ALIGN(2) {
        __data_start = .;
        *(.data .data.*)
        . = ALIGN(2);
        __data_end = .;
    } > ram AT > rom
    __data_load_start = LOADADDR(.data);

    .bss (NOLOAD) : ALIGN(2) {
        __bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(2);
        __bss_end = .;
        _end = .;
    } > ram AT > ram
    __stack = ORIGIN(ram) + LENGTH(ram);

    .vectors : { KEEP(*(.vectors)) } > vectors
}
