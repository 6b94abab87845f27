#include "dev/uart1.h"

#include "contiki.h"
#include "drivers/mb_uart.h"

static int (*input_handler)(unsigned char byte);
static volatile bool receiving;

void uart1_init(void) {
    mb_uart_start(F_CPU);
    U1RCTL |= URXEIE; /* a damaged byte must end `receiving` too */
    U1TCTL |= URXSE;
    IE2 |= URXIE1;
}

void uart1_set_input(int (*input)(unsigned char byte)) { input_handler = input; }
void uart1_writeb(unsigned char byte) { mb_uart_write(byte); }
uint8_t uart1_active(void) { return receiving || mb_uart_is_sending(); }

bool mb_uart_rx_interrupt(void) {
    receiving = !(IFG2 & URXIFG1);
    if (receiving) {
        /* This clears the start edge's own flag (SLAU049, 13.2.7). */
        U1TCTL &= ~URXSE;
        U1TCTL |= URXSE;
        return true;
    }
    uint8_t byte = U1RXBUF;
    return input_handler && input_handler(byte);
}
