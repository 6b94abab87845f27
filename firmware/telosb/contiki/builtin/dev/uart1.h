/* The UART stays on in LPM3: a start bit wakes the CPU, which stays awake until the byte ends. */
#ifndef UART1_H
#define UART1_H

#include <stdint.h>

void uart1_init(void);
/* `input` runs in the interrupt, and returns non-zero to wake the main loop. */
void uart1_set_input(int (*input)(unsigned char byte));
void uart1_writeb(unsigned char byte);
uint8_t uart1_active(void);

#endif
