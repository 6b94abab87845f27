#include "drivers/mb_uart.h"

/* The deepest mode that keeps the running devices clocked (TEP 112). Only the UART needs SMCLK
 * during sleep: SPI transfers block, and the timer and the ADC run from the crystal. */
module McuSleepC {
    provides interface McuSleep;
}
implementation {
    async command void McuSleep.sleep() { mb_sleep(mb_uart_is_started() ? LPM1_bits : LPM3_bits); }
}
