/* USART0 as the SPI master of the radio and the flash, at half of SMCLK. Transfers block. */
#ifndef MB_SPI_H
#define MB_SPI_H

#include "mb_mcu.h"

static inline void mb_spi_start(void) {
    U0CTL = CHAR | SYNC | MM | SWRST;
    U0TCTL = CKPH | SSEL1 | STC;
    U0BR0 = 2;
    U0BR1 = 0;
    U0MCTL = 0;
    P3SEL |= BIT1 | BIT2 | BIT3;
    ME1 |= USPIE0;
    U0CTL &= ~SWRST;
}

static inline __attribute__((always_inline)) uint8_t mb_spi_exchange(uint8_t byte) {
    U0TXBUF = byte;
    while (!(IFG1 & URXIFG0)) {
    }
    return U0RXBUF;
}

/* Keeps the transmit buffer full, so that the clock need not pause. End with mb_spi_drain(). */
static inline __attribute__((always_inline)) void mb_spi_queue(uint8_t byte) {
    while (!(IFG1 & UTXIFG0)) {
    }
    U0TXBUF = byte;
}

static inline void mb_spi_drain(void) {
    while (!(U0TCTL & TXEPT)) {
    }
    (void)U0RXBUF;
}

#endif
