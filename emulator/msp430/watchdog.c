/* The watchdog timer (SLAU049, chapter 10). */
#include "msp430/mcu.h"

enum { WDTCTL = 0x120, WRITE_KEY = 0x5A, READ_KEY = 0x6900, WDTIFG = 0x01 };
enum { INTERVAL = 0x03, FROM_ACLK = 0x04, CLEAR = 0x08, AS_TIMER = 0x10, HOLD = 0x80 };

static void restart(Mcu *mcu) {
    static const uint16_t ticks[] = {32768, 8192, 512, 64};
    MspWatchdog *watchdog = &mcu->watchdog;
    msp_countdown_start(&watchdog->counting, mcu->node->now,
                        ticks[WORD_REGISTER(mcu, WDTCTL) & INTERVAL]);
    event_schedule(mcu->node, &watchdog->expiry, watchdog->counting.end);
}

void msp_watchdog_retime(Mcu *mcu) {
    uint16_t control = WORD_REGISTER(mcu, WDTCTL);
    Time period = control & HOLD ? 0 : control & FROM_ACLK ? mcu->clocks.aclk : mcu->clocks.smclk;
    if (msp_countdown_retime(&mcu->watchdog.counting, mcu->node->now, period))
        event_schedule(mcu->node, &mcu->watchdog.expiry, mcu->watchdog.counting.end);
}

void msp_watchdog_update(Mcu *mcu) {
    bool flagged = BYTE_REGISTER(mcu, IE1) & BYTE_REGISTER(mcu, IFG1) & WDTIFG;
    msp_request(mcu, VECTOR_WATCHDOG, flagged && WORD_REGISTER(mcu, WDTCTL) & AS_TIMER);
}

void msp_watchdog_acknowledge(Mcu *mcu) {
    BYTE_REGISTER(mcu, IFG1) &= ~WDTIFG;
    msp_watchdog_update(mcu);
}

bool msp_watchdog_will_reset(const Mcu *mcu) {
    return mcu->watchdog.expiry.at != NEVER && !(WORD_REGISTER(mcu, WDTCTL) & AS_TIMER);
}

static void reset_chip(void *context) {
    Mcu *mcu = context;
    BYTE_REGISTER(mcu, IFG1) |= WDTIFG;
    mcu->node->ended = false;
    mcu_reset(mcu, false);
}

static void expire(void *context) {
    Mcu *mcu = context;
    if (!(WORD_REGISTER(mcu, WDTCTL) & AS_TIMER)) {
        reset_chip(mcu);
        return;
    }
    BYTE_REGISTER(mcu, IFG1) |= WDTIFG;
    restart(mcu);
    msp_watchdog_update(mcu);
}

void msp_watchdog_write(Mcu *mcu, uint16_t value) {
    if (value >> 8 != WRITE_KEY) {
        event_schedule(mcu->node, &mcu->watchdog.violation, mcu->node->now);
        return;
    }
    bool restarts = value & CLEAR || (value ^ WORD_REGISTER(mcu, WDTCTL)) & INTERVAL;
    WORD_REGISTER(mcu, WDTCTL) = READ_KEY | (value & 0xFF & ~CLEAR);
    msp_watchdog_retime(mcu);
    if (restarts) restart(mcu);
    msp_watchdog_update(mcu);
}

void msp_watchdog_reset(Mcu *mcu) {
    WORD_REGISTER(mcu, WDTCTL) = READ_KEY;
    restart(mcu);
}

void msp_watchdog_create(Mcu *mcu) {
    event_init(mcu->node, &mcu->watchdog.expiry, expire, mcu);
    event_init(mcu->node, &mcu->watchdog.violation, reset_chip, mcu);
}
