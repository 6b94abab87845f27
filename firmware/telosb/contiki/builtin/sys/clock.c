#include "contiki.h"
#include "dev/uart1.h"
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

/* The timers' work can outlast a byte on the UART, so other interrupts may nest inside it. */
static inline __attribute__((always_inline)) void enter_handler(void) {
    mb_interrupts_restore(GIE);
    energest_on(ENERGEST_TYPE_IRQ);
}

/* A nested handler cannot end the sleep, so this one does so for it. */
static inline __attribute__((always_inline)) bool leave_handler(void) {
    energest_off(ENERGEST_TYPE_IRQ);
    mb_interrupts_off();
    return process_nevents() || uart1_active();
}

bool mb_timer_a1_interrupt(void) {
    TACCTL1 &= ~CCIFG;
    TACCR1 += TICK;
    clock_time_t now = ++ticks;
    enter_handler();
    if ((now & (CLOCK_SECOND - 1)) == 0) energest_flush();
    etimer_tick(now);
    return leave_handler();
}

void rtimer_schedule(rtimer_clock_t time, void (*callback)(rtimer_clock_t time)) {
    rtimer_callback = callback;
    TACCR0 = time;
    TACCTL0 = CCIE;
}

void rtimer_cancel(void) { TACCTL0 = 0; }

bool mb_timer_a0_interrupt(void) {
    rtimer_cancel();
    enter_handler();
    rtimer_callback(TACCR0);
    return leave_handler();
}
