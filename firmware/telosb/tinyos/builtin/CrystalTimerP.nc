#include "Timer.h"

/* Timer B counts the crystal. There is no tick: it interrupts for an alarm, and to wrap every 2 s.
 * CCR0 serves the millisecond alarm and CCR2 the radio. */
module CrystalTimerP {
    provides interface Init;
    provides interface Counter<T32khz, uint32_t>;
    provides interface Alarm<TMilli, uint32_t>;
    provides interface RadioDelay;
}
implementation {
    /* A compare value nearer than SOONEST could be passed while it is being written. */
    enum { TICKS_PER_MS_LOG2 = 5, SOONEST = 2, FARTHEST_MS = 2047 };
    enum { CAUSE_CCR2 = 4, CAUSE_WRAP = 14 }; /* in TBIV */

    uint32_t wraps;
    uint32_t alarmStart, alarmLength;
    bool alarmIsSet;
    bool delayHasEnded;

    command error_t Init.init() {
        TBCTL = TBSSEL_1 | MC_2 | TBCLR | TBIE;
        return SUCCESS;
    }

    /* Call with interrupts off. */
    uint32_t wrapsAt(uint16_t count) { return wraps + ((TBCTL & TBIFG) && count < 0x8000); }

    async command uint32_t Counter.get() {
        atomic {
            uint16_t count = mb_read_timer(&TBR);
            return wrapsAt(count) << 16 | count;
        }
    }

    async command uint32_t Alarm.getNow() {
        atomic {
            uint16_t count = mb_read_timer(&TBR);
            return wrapsAt(count) << (16 - TICKS_PER_MS_LOG2) | count >> TICKS_PER_MS_LOG2;
        }
    }

    uint32_t msLeft(uint32_t now) {
        uint32_t elapsed = now - alarmStart;
        return elapsed < alarmLength ? alarmLength - elapsed : 0;
    }

    /* A far alarm is reached in steps. */
    void setCompare() {
        uint32_t now = call Alarm.getNow(), left = msLeft(now);
        uint16_t base = (uint16_t)now << TICKS_PER_MS_LOG2;
        uint16_t wanted = (uint16_t)(left < FARTHEST_MS ? left : FARTHEST_MS) << TICKS_PER_MS_LOG2;
        uint16_t soonest = mb_read_timer(&TBR) + SOONEST - base;
        TBCCR0 = base + (wanted > soonest ? wanted : soonest);
        TBCCTL0 = CCIE;
    }

    async command void Alarm.startAt(uint32_t t0, uint32_t dt) {
        atomic {
            alarmStart = t0;
            alarmLength = dt;
            alarmIsSet = TRUE;
            setCompare();
        }
    }

    async command void Alarm.stop() {
        atomic {
            alarmIsSet = FALSE;
            TBCCTL0 = 0;
        }
    }

    async command void Alarm.start(uint32_t dt) { call Alarm.startAt(call Alarm.getNow(), dt); }
    async command bool Alarm.isRunning() { atomic return alarmIsSet; }
    async command uint32_t Alarm.getAlarm() { atomic return alarmStart + alarmLength; }

    INTERRUPT(mb_timer_b0_interrupt) {
        if (msLeft(call Alarm.getNow())) {
            setCompare();
        } else {
            call Alarm.stop();
            signal Alarm.fired();
        }
        return TRUE;
    }

    command void RadioDelay.start(uint16_t ticks) {
        atomic {
            delayHasEnded = FALSE;
            TBCCR2 = mb_read_timer(&TBR) + (ticks > SOONEST ? ticks : SOONEST);
            TBCCTL2 = CCIE;
        }
    }

    command void RadioDelay.stop() {
        atomic {
            delayHasEnded = FALSE;
            TBCCTL2 = 0;
        }
    }

    task void endDelay() {
        atomic if (!delayHasEnded) return;
        call RadioDelay.stop();
        signal RadioDelay.ended();
    }

    INTERRUPT(mb_timer_b1_interrupt) {
        uint16_t cause = TBIV;
        if (cause == CAUSE_WRAP) {
            if ((uint16_t)++wraps == 0) signal Counter.overflow();
        } else if (cause == CAUSE_CCR2) {
            delayHasEnded = TRUE;
            post endDelay();
        }
        return TRUE;
    }

    default async event void Alarm.fired() {}
    default async event void Counter.overflow() {}
    default event void RadioDelay.ended() {}
}
