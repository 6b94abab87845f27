; Stops the watchdog, sets up the variables, calls main, and then sleeps for good at `finished`.
; A program takes an interrupt by defining the handler that the table below names.
    .global _start, finished
    .type _start, @function
    .type finished, @function
_start:
    mov #0x3900, sp
    mov #0x5A80, &0x0120
    mov #data_start, r4
    mov #data_image, r5
1:  cmp #data_end, r4
    jeq 2f
    mov @r5, 0(r4)
    incd r5
    incd r4
    jmp 1b
2:  cmp #__bss_end, r4
    jeq 3f
    clr 0(r4)
    incd r4
    jmp 2b
3:  call #main
finished:
    mov #0xF0, sr
    jmp finished
    .size _start, . - _start

    .section .vectors, "a"
    .irp handler, on_dma, on_port2, on_uart1_tx, on_uart1_rx, on_port1, on_timer_a1, on_timer_a0, on_adc, on_uart0_tx, on_uart0_rx, on_watchdog, on_comparator, on_timer_b1, on_timer_b0, on_nmi
    .weak \handler
    .word \handler
    .endr
    .word _start
