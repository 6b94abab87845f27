/* Resets the mote after one second awake without a call. */
#ifndef WATCHDOG_H
#define WATCHDOG_H

#include "drivers/mb_mcu.h"

static inline void watchdog_periodic(void) { WDTCTL = WDT_ARST_1000; }

#endif
