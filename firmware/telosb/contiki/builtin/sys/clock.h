/* Timer A counts the crystal. CCR1 gives the 128 Hz tick, and CCR0 the one real-time timer. */
#ifndef CLOCK_H
#define CLOCK_H

#include "drivers/mb_mcu.h"

typedef uint32_t clock_time_t;
typedef uint16_t rtimer_clock_t;

#define CLOCK_SECOND 128UL
#define RTIMER_SECOND MB_CRYSTAL_HZ
#define RTIMER_NOW() mb_read_timer(&TAR)
#define RTIMER_CLOCK_LT(a, b) ((int16_t)((a) - (b)) < 0)

void clock_init(void);
clock_time_t clock_time(void);

/* The MAC's timer. `callback` runs in the interrupt; `time` must lie ahead. */
void rtimer_schedule(rtimer_clock_t time, void (*callback)(rtimer_clock_t time));
void rtimer_cancel(void);

#endif
