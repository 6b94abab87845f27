/* USART1, the line to the USB bridge: 115,200 baud from SMCLK. */
#ifndef MB_UART_H
#define MB_UART_H

#include "mb_mcu.h"

#define MB_UART_BAUD 115200UL

/* Bit i of the modulator lengthens bit i of a byte by one clock, where the ideal end of that
 * bit has moved on by one more than the divider (SLAU049, 13.2.6). */
#define MB_UART_BIT_END(hz, i) (((i) * (hz) + MB_UART_BAUD / 2) / MB_UART_BAUD)
#define MB_UART_LONG_BIT(hz, i)                                                                    \
    ((MB_UART_BIT_END(hz, i + 1) - MB_UART_BIT_END(hz, i) - (hz) / MB_UART_BAUD) << i)

static inline __attribute__((always_inline)) void mb_uart_start(uint32_t hz) {
    U1CTL = CHAR | SWRST;
    U1TCTL = SSEL1;
    U1RCTL = 0;
    U1BR0 = hz / MB_UART_BAUD;
    U1BR1 = 0;
    U1MCTL = MB_UART_LONG_BIT(hz, 0) | MB_UART_LONG_BIT(hz, 1) | MB_UART_LONG_BIT(hz, 2) |
             MB_UART_LONG_BIT(hz, 3) | MB_UART_LONG_BIT(hz, 4) | MB_UART_LONG_BIT(hz, 5) |
             MB_UART_LONG_BIT(hz, 6) | MB_UART_LONG_BIT(hz, 7);
    P3SEL |= BIT6 | BIT7;
    ME2 |= UTXE1 | URXE1;
    U1CTL &= ~SWRST;
}

static inline bool mb_uart_is_sending(void) { return !(U1TCTL & TXEPT); }
static inline bool mb_uart_is_started(void) { return (ME2 & URXE1) != 0; }

static inline void mb_uart_stop(void) {
    while (mb_uart_is_sending()) {
    }
    P3SEL &= ~(BIT6 | BIT7);
    U1CTL |= SWRST;
    ME2 &= ~(UTXE1 | URXE1);
}

static inline void mb_uart_write(uint8_t byte) {
    while (!(IFG2 & UTXIFG1)) {
    }
    U1TXBUF = byte;
}

#endif
