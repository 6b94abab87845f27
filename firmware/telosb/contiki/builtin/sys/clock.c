#include "contiki.h"
#include "sys/energest.h"

enum { TICK = RTIMER_SECOND / CLOCK_SECOND };

static volatile clock_time_t ticks;
static void (*rtimer_callback)(rtimer_clock_t time);

void clock_init(void) {
    TACCR1 = TICK;
    TACCTL1 = CCIE;
    TACTL = TASSEL_1 | MC_2 | TACLR;
}

clock_time_t clock_time(void) {
    uint16_t saved = mb_interrupts_off();
    clock_time_t now = ticks;
    mb_interrupts_restore(saved);
    return now;
}

bool mb_timer_a1_interrupt(void) {
    energest_on(ENERGEST_TYPE_IRQ);
    TACCTL1 &= ~CCIFG;
    do {
        TACCR1 += TICK;
        if (((uint8_t)++ticks & (CLOCK_SECOND - 1)) == 0) energest_flush();
    } while (!RTIMER_CLOCK_LT(RTIMER_NOW(), TACCR1));
    bool wake = etimer_tick(ticks);
    energest_off(ENERGEST_TYPE_IRQ);
    return wake;
}

void rtimer_schedule(rtimer_clock_t time, void (*callback)(rtimer_clock_t time)) {
    rtimer_callback = callback;
    TACCR0 = time;
    TACCTL0 = CCIE;
}

void rtimer_cancel(void) { TACCTL0 = 0; }

bool mb_timer_a0_interrupt(void) {
    energest_on(ENERGEST_TYPE_IRQ);
    rtimer_cancel();
    rtimer_callback(TACCR0);
    energest_off(ENERGEST_TYPE_IRQ);
    return false;
}
