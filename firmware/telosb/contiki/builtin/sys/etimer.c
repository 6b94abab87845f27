#include "contiki.h"

PROCESS(etimer_process, "event timers");

static struct etimer *volatile pending; /* the earliest first */

static bool first_is_due(clock_time_t now) { return pending && (int32_t)(now - pending->due) >= 0; }

void etimer_tick(clock_time_t now) {
    if (first_is_due(now)) process_poll(&etimer_process);
}

void etimer_stop(struct etimer *timer) {
    struct etimer *volatile *link = &pending;
    while (*link && *link != timer) link = &(*link)->next;
    if (*link) *link = timer->next;
    timer->owner = NULL;
}

void etimer_set(struct etimer *timer, clock_time_t interval) {
    etimer_stop(timer);
    timer->owner = process_current;
    timer->due = clock_time() + interval;
    uint16_t saved = mb_interrupts_off();
    struct etimer *volatile *link = &pending;
    while (*link && (int32_t)(timer->due - (*link)->due) >= 0) link = &(*link)->next;
    timer->next = *link;
    *link = timer;
    mb_interrupts_restore(saved);
    if (interval == 0) process_poll(&etimer_process);
}

PROCESS_THREAD(etimer_process, ev, data) {
    /* If the queue is full, the next tick tries again. */
    while (first_is_due(clock_time()) &&
           !process_post(pending->owner, PROCESS_EVENT_TIMER, pending))
        etimer_stop(pending);
}
