#include "contiki.h"
#include "dev/sensors.h"
#include "dev/uart1.h"
#include "dev/watchdog.h"
#include "net/xmac.h"
#include "sys/energest.h"

extern struct process *const autostart_processes[];

PROCESS(trim_process, "DCO trim");

PROCESS_THREAD(trim_process, ev, data) {
    static struct etimer timer;
    PROCESS_BEGIN();
    for (;;) {
        etimer_set(&timer, 30 * CLOCK_SECOND);
        PROCESS_WAIT_EVENT_UNTIL(etimer_expired(&timer));
        mb_dco_trim(MB_DCO_TARGET(F_CPU));
    }
    PROCESS_END();
}

static bool is_idle(void) { return !process_nevents() && !uart1_active(); }

static void sleep_if_idle(void) {
    energest_off(ENERGEST_TYPE_CPU);
    energest_on(ENERGEST_TYPE_LPM);
    WDTCTL = WDTPW | WDTHOLD;
    uint16_t saved = mb_interrupts_off();
    if (is_idle()) mb_sleep(LPM3_bits);
    mb_interrupts_restore(saved);
    watchdog_periodic();
    energest_off(ENERGEST_TYPE_LPM);
    energest_on(ENERGEST_TYPE_CPU);
}

/* The external flash is left in standby. */
int main(void) {
    mb_pins_init();
    mb_dco_calibrate(MB_DCO_TARGET(F_CPU));
    clock_init();
    energest_on(ENERGEST_TYPE_CPU);
    process_start(&etimer_process, NULL);
    process_start(&trim_process, NULL);
    sensors_init();
    xmac_init();
    uart1_init();
    mb_interrupts_restore(GIE);
    for (struct process *const *each = autostart_processes; *each; each++)
        process_start(*each, NULL);
    for (;;) {
        watchdog_periodic();
        process_run();
        if (is_idle()) sleep_if_idle();
    }
}
