/* Event timers: each posts PROCESS_EVENT_TIMER to the process that set it. */
#ifndef ETIMER_H
#define ETIMER_H

#include "sys/clock.h"
#include "sys/process.h"

struct etimer {
    struct etimer *next;
    struct process *owner; /* null once it has expired */
    clock_time_t due;
};

extern struct process etimer_process;

void etimer_set(struct etimer *timer, clock_time_t interval);
void etimer_stop(struct etimer *timer);
static inline int etimer_expired(const struct etimer *timer) { return !timer->owner; }
/* For the tick's interrupt. */
void etimer_tick(clock_time_t now);

#endif
