/* Energest: the time that each part of the mote has been on, in rtimer ticks. */
#ifndef ENERGEST_H
#define ENERGEST_H

#include "sys/clock.h"

enum {
    ENERGEST_TYPE_CPU,
    ENERGEST_TYPE_LPM,
    ENERGEST_TYPE_IRQ,
    ENERGEST_TYPE_TRANSMIT,
    ENERGEST_TYPE_LISTEN,
    ENERGEST_TYPE_MAX
};

extern struct energest_account {
    uint32_t total;
    rtimer_clock_t since;
    uint16_t is_on;
} energest_accounts[ENERGEST_TYPE_MAX];

/* Both are inline, as every interrupt pays for them. */
static inline __attribute__((always_inline)) void energest_on(uint8_t type) {
    volatile struct energest_account *account = &energest_accounts[type];
    account->since = RTIMER_NOW();
    account->is_on = true;
}

static inline __attribute__((always_inline)) void energest_off(uint8_t type) {
    volatile struct energest_account *account = &energest_accounts[type];
    if (!account->is_on) return;
    account->is_on = false;
    account->total += (rtimer_clock_t)(RTIMER_NOW() - account->since);
}

/* Call from an interrupt, more often than the rtimer wraps. */
void energest_flush(void);

#endif
