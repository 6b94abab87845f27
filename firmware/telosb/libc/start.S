/* Reset and interrupt entry. */
#include <msp430f1611.h>

        .section .text.start,"ax",@progbits
        .global _start
        .type _start,@function
_start:
        mov     #WDTPW | WDTHOLD, &WDTCTL_
        mov     #__stack, sp
        mov     #__data_start, r12
        mov     #__data_load_start, r13
        mov     #__data_end, r14
        sub     r12, r14
        call    #memcpy
        mov     #__bss_start, r12
        clr     r13
        mov     #__bss_end, r14
        sub     r12, r14
        call    #memset
        call    #main
restart:
        clr     &WDTCTL_                ; a wrong password resets the chip, which the host reports
        .size _start, . - _start

/* clang cannot reach the status register that an interrupt saved. So a handler is a plain
 * function, `bool NAME(void)`, and returns true to end the sleep that it interrupted. */
        .type dispatch_interrupt,@function
dispatch_interrupt:
        push    r11
        push    r13
        push    r14
        push    r15
        call    r12
        tst.b   r12
        jz      1f
        bic     #CPUOFF | OSCOFF | SCG0 | SCG1, 10(sp)
1:      pop     r15
        pop     r14
        pop     r13
        pop     r11
        pop     r12
        reti
        .size dispatch_interrupt, . - dispatch_interrupt

        .macro  vector handler=restart
        .section .text.start
        .ifc    \handler,restart
        .set    entry\@, restart
        .else
        .weak   \handler
        .set    \handler, restart
entry\@:
        push    r12
        mov     #\handler, r12
        jmp     dispatch_interrupt
        .endif
        .section .vectors,"a",@progbits
        .short  entry\@
        .endm

        vector                          ; DAC and DMA
        vector  mb_port2_interrupt
        vector  mb_uart_tx_interrupt
        vector  mb_uart_rx_interrupt
        vector  mb_port1_interrupt
        vector  mb_timer_a1_interrupt
        vector  mb_timer_a0_interrupt
        vector  mb_adc_interrupt
        vector                          ; USART0 transmit
        vector                          ; USART0 receive
        vector                          ; watchdog as an interval timer
        vector                          ; comparator
        vector  mb_timer_b1_interrupt
        vector  mb_timer_b0_interrupt
        vector                          ; non-maskable
        .short  _start
