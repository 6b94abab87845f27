#include "sys/energest.h"

#include "sys/clock.h"

static struct account {
    uint32_t total;
    rtimer_clock_t since;
    uint16_t is_on;
} accounts[ENERGEST_TYPE_MAX];

static void settle(struct account *account, bool stays_on) {
    uint16_t saved = mb_interrupts_off();
    rtimer_clock_t now = RTIMER_NOW();
    if (account->is_on) account->total += (rtimer_clock_t)(now - account->since);
    account->since = now;
    account->is_on = stays_on;
    mb_interrupts_restore(saved);
}

void energest_on(uint8_t type) { settle(&accounts[type], true); }
void energest_off(uint8_t type) { settle(&accounts[type], false); }

unsigned long energest_type_time(int type) {
    uint16_t saved = mb_interrupts_off();
    settle(&accounts[type], accounts[type].is_on);
    uint32_t total = accounts[type].total;
    mb_interrupts_restore(saved);
    return total;
}

void energest_flush(void) {
    for (uint8_t type = 0; type < ENERGEST_TYPE_MAX; type++) energest_type_time(type);
}
