/* For test programs. Register names and addresses are TI's. */
#include <msp430f1611.h>
#include <stdint.h>

#define HANDLER(name) __attribute__((interrupt(0), section(".text"))) void name(void)
#define SET_SR(bits) __asm__ volatile("bis %0, r2" : : "i"(bits) : "memory")
#define SLEEP(mode) SET_SR(mode##_bits | GIE)
#define USED static __attribute__((unused))

/* What the test reads back: values, and the times of marks. */
volatile uint16_t results[400], result_count;
USED void put(uint16_t value) { results[result_count++] = value; }
#define MARK() (P2OUT ^= BIT6)

/* Takes Timer B. */
USED void wait_ticks(uint16_t crystal_ticks) {
    TBCTL = TBSSEL_1 | MC_2 | TBCLR;
    while (TBR < crystal_ticks) continue;
}

/* The top range's fifth tap: 3.2 MHz x 1.12^2. */
USED void fast_clock(void) {
    BCSCTL1 = XT2OFF | 7;
    DCOCTL = 5 << 5;
}

USED void spi_start(void) {
    P3SEL |= 0x0E;
    P4OUT = BIT2 | BIT4 | BIT7;
    P4DIR = 0xF4;
    U0CTL = CHAR | SYNC | MM | SWRST;
    U0TCTL = CKPH | SSEL1 | STC;
    U0BR0 = 2;
    ME1 |= USPIE0;
    U0CTL &= ~SWRST;
}

USED uint8_t spi(uint8_t byte) {
    U0TXBUF = byte;
    while (!(IFG1 & URXIFG0)) continue;
    return U0RXBUF;
}

/* Sends the bytes to the chip on one select pin of port 4, and reads `more` into the results. */
USED uint8_t transact(uint8_t pin, const uint8_t *bytes, unsigned size, unsigned more) {
    uint8_t reply = 0;
    P4OUT &= ~pin;
    while (size--) reply = spi(*bytes++);
    while (more--) put(spi(0));
    P4OUT |= pin;
    return reply;
}

#define TO_CHIP(pin, more, ...)                                                                    \
    ({                                                                                             \
        static const uint8_t bytes[] = {__VA_ARGS__};                                              \
        transact(pin, bytes, sizeof bytes, more);                                                  \
    })
#define RADIO(...) TO_CHIP(BIT2, 0, __VA_ARGS__)
#define RADIO_READ(more, ...) TO_CHIP(BIT2, more, __VA_ARGS__)
#define FLASH(more, ...) TO_CHIP(BIT4, more, __VA_ARGS__)

enum { SNOP, SXOSCON, SRXON = 3, STXON, STXONCCA, SRFOFF, SXOSCOFF, SFLUSHRX, SFLUSHTX, SACK };
enum { SACKPEND = 11, SRXDEC, STXENC, SAES, TXFIFO = 0x3E, RXFIFO, READ = 0x40 };
enum { CRYSTAL_STABLE = 0x40, UNDERFLOW = 0x20, ENC_BUSY = 0x10, TX_ACTIVE = 0x08, RSSI_VALID = 2 };
#define FIFOP (P1IN & BIT0)
#define FIFO (P1IN & BIT3)
#define CCA (P1IN & BIT4)
#define SFD (P4IN & BIT1)

USED void radio_start(void) {
    fast_clock();
    spi_start();
    P4OUT |= BIT5 | BIT6;
    RADIO(SXOSCON);
    while (!(RADIO(SNOP) & CRYSTAL_STABLE)) continue;
}
