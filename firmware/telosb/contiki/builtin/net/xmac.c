/* X-MAC (Buettner et al., SenSys 2006) with the timing of Contiki 2.3: no carrier sense and no
 * acknowledgements. "Off" leaves the radio's regulator and crystal on. */
#include "net/xmac.h"

#include <string.h>

#include "contiki.h"
#include "dev/watchdog.h"
#include "drivers/mb_cc2420.h"
#include "sys/energest.h"

#define TICKS(at_4096_hz) ((at_4096_hz) * (RTIMER_SECOND / 4096))

enum { WINDOW = TICKS(20), SLEEP = TICKS(2028), SPACING = TICKS(17), TRAIN = TICKS(2428) };
enum { STROBE, DATA };
enum { WINDOWS_TO_AWAIT_DATA = 3 };
enum { OVERHEAD = offsetof(xmac_frame, payload) + XMAC_TIME_STAMP_SIZE };

PROCESS(radio_process, "CC2420");

static volatile bool radio_is_on;
static volatile bool bus_is_taken; /* by a process, so the timer must leave the radio alone */
static volatile bool off_is_due;
static volatile uint8_t awaiting_data; /* listen windows left */
static bool cycling;

static void radio_on(void) {
    if (radio_is_on) return;
    radio_is_on = true;
    energest_on(ENERGEST_TYPE_LISTEN);
    mb_cc2420_strobe(MB_CC2420_SRXON);
    mb_cc2420_flush();
    mb_cc2420_frame_interrupt(true);
}

static void radio_off(void) {
    if (!radio_is_on) return;
    radio_is_on = false;
    mb_cc2420_frame_interrupt(false);
    mb_cc2420_strobe(MB_CC2420_SRFOFF);
    energest_off(ENERGEST_TYPE_LISTEN);
}

static void begin_window(rtimer_clock_t now);

static void end_window(rtimer_clock_t now) {
    if (awaiting_data) awaiting_data--;
    /* A frame that is arriving, or not yet read, gets until the radio's process has seen it. */
    off_is_due = !awaiting_data;
    if (off_is_due && !bus_is_taken && !mb_cc2420_is_in_frame() && !mb_cc2420_has_frame())
        radio_off();
    rtimer_schedule(now + SLEEP, begin_window);
}

static void begin_window(rtimer_clock_t now) {
    off_is_due = false;
    if (!bus_is_taken) radio_on();
    rtimer_schedule(now + WINDOW, end_window);
}

static int stop_cycling(int keep_radio_on) {
    rtimer_cancel();
    cycling = off_is_due = awaiting_data = false;
    if (keep_radio_on)
        radio_on();
    else
        radio_off();
    return 1;
}

static int start_cycling(void) {
    stop_cycling(false);
    cycling = true;
    rtimer_schedule(RTIMER_NOW() + SLEEP, begin_window);
    return 1;
}

static const struct mac_driver xmac_driver = {start_cycling, stop_cycling};
const struct mac_driver *const rime_mac = &xmac_driver;

void xmac_init(void) {
    mb_cc2420_power_up();
    process_start(&radio_process, NULL);
    start_cycling();
}

/* The radio falls into receive after each frame, and is left there. */
static void transmit(void *frame, uint8_t size) {
    rtimer_clock_t now = RTIMER_NOW();
    uint8_t stamp[XMAC_TIME_STAMP_SIZE] = {0, now & 0xFF, now >> 8};
    memcpy((uint8_t *)frame + size - sizeof stamp, stamp, sizeof stamp);
    mb_cc2420_load(frame, size, 0);
    energest_off(ENERGEST_TYPE_LISTEN);
    energest_on(ENERGEST_TYPE_TRANSMIT);
    mb_cc2420_transmit();
    energest_off(ENERGEST_TYPE_TRANSMIT);
    energest_on(ENERGEST_TYPE_LISTEN);
}

static void send_strobes(xmac_header header) {
    uint8_t strobe[sizeof header + XMAC_TIME_STAMP_SIZE];
    memcpy(strobe, &header, sizeof header);
    rtimer_clock_t next = RTIMER_NOW(), end = next + TRAIN;
    while (RTIMER_CLOCK_LT(next, end)) {
        watchdog_periodic();
        transmit(strobe, sizeof strobe);
        next += SPACING;
        while (RTIMER_CLOCK_LT(RTIMER_NOW(), next)) {
        }
    }
}

bool xmac_broadcast(xmac_frame *frame, uint8_t payload_size, uint8_t power) {
    if (awaiting_data) return false;
    bus_is_taken = true;
    mb_cc2420_set_power(power);
    radio_on();
    send_strobes((xmac_header){STROBE, rimeaddr_node_addr});
    frame->header = (xmac_header){DATA, rimeaddr_node_addr};
    transmit(frame, OVERHEAD + payload_size);
    mb_cc2420_flush(); /* whatever came between the strobes */
    off_is_due = bus_is_taken = false;
    return true;
}

bool mb_port1_interrupt(void) {
    P1IFG &= ~MB_CC2420_FIFOP;
    process_poll(&radio_process);
    return true;
}

PROCESS_THREAD(radio_process, ev, data) {
    static xmac_frame frame;
    int8_t strength;
    if (ev != PROCESS_EVENT_POLL || !radio_is_on || !mb_cc2420_has_frame()) return;
    bus_is_taken = true;
    uint8_t size = mb_cc2420_take((uint8_t *)&frame, sizeof frame, &strength);
    bool is_strobe = size >= sizeof frame.header && frame.header.type == STROBE;
    bool is_data = size >= OVERHEAD && frame.header.type == DATA;
    if (cycling && (is_strobe || is_data)) awaiting_data = is_strobe ? WINDOWS_TO_AWAIT_DATA : 0;
    if (cycling && !awaiting_data && (is_data || off_is_due)) radio_off();
    bus_is_taken = false;
    if (mb_cc2420_has_frame()) process_poll(&radio_process);
    if (is_data) xmac_deliver(&frame, size - OVERHEAD, strength);
}
