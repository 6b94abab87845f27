/* Tells what the CC2420 is doing, by asking the chip. The MAC does not say, and Energest can be
 * wrong: after a frame, Contiki 2.3 counts the radio as off while it is still receiving. */
#ifndef MB_RADIO_WATCH_H
#define MB_RADIO_WATCH_H

#include "contiki.h"

typedef enum { MB_RADIO_OFF, MB_AIR_CLEAR, MB_AIR_BUSY } mb_radio_state;

/* Call from a process: every transfer of the driver's has then ended. */
static inline mb_radio_state mb_watch_radio(void) {
    enum { SELECT = 1 << 2, CLEAR_CHANNEL = 1 << 4 };          /* on ports 4 and 1 */
    enum { SNOP = 0, RSSI_VALID = 1 << 1, PLL_LOCK = 1 << 2 }; /* SWRS041B, table 5 */
    int saved = splhigh();
    P4OUT &= ~SELECT;
    U0TXBUF = SNOP;
    while (!(U0TCTL & TXEPT)) {
    }
    uint8_t status = U0RXBUF;
    P4OUT |= SELECT;
    uint8_t is_clear = P1IN & CLEAR_CHANNEL;
    splx(saved);
    if (!(status & PLL_LOCK)) return MB_RADIO_OFF;
    return (status & RSSI_VALID) && !is_clear ? MB_AIR_BUSY : MB_AIR_CLEAR;
}

#endif
