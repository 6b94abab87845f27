/* The watchdog, at safety level 1: changing it takes a timed sequence, enabling it does not. */
#include "avr/avr.h"

enum { PRESCALER = 0x07, UNLOCK_CYCLES = 4 };

void watchdog_restart(Avr *avr) {
    uint8_t control = avr->data[WDTCR];
    Time timeout = later(avr->watchdog_time << (control & PRESCALER), 1);
    event_schedule(avr->node, &avr->watchdog, control & WDE ? avr->node->now + timeout : NEVER);
}

void watchdog_write(Avr *avr, unsigned address, uint8_t value) {
    Time now = avr->node->now;
    uint8_t before = avr->data[address];
    bool unlocked = now < avr->watchdog_unlocked_until && !(value & WDCE);
    avr->data[address] = unlocked ? value & (WDE | PRESCALER) : before | (value & WDE);
    if (value & WDCE && value & WDE)
        avr->watchdog_unlocked_until = now + (UNLOCK_CYCLES + 1) * avr->period;
    if (avr->data[address] != before) watchdog_restart(avr);
}

static void expire(void *avr) { avr_reset(avr, WDRF); }

void watchdog_create(Avr *avr) {
    avr->watchdog_time = time_from_seconds(1e-3 * parameter(avr->node, "processor.watchdog_ms"));
    event_init(avr->node, &avr->watchdog, expire, avr);
}
