#include "Timer.h"

/* Timer 0, which counts the 32768 Hz crystal at 1024 Hz and runs in power-save. */
module MilliAlarmC {
    provides interface Init;
    provides interface Alarm<TMilli, uint32_t>;
}
implementation {
    enum { DIVIDE_BY_32 = 1 << CS01 | 1 << CS00 };

    uint32_t lapStart; /* the time at which the counter was last 0 */
    uint32_t t0, dt;
    bool running;

    command error_t Init.init() {
        ASSR = 1 << AS0;
        TCCR0 = DIVIDE_BY_32;
        while (READ_BIT(ASSR, TCR0UB)) continue;
        TIFR = 1 << TOV0 | 1 << OCF0;
        SET_BIT(TIMSK, TOIE0);
        return SUCCESS;
    }

    async command uint32_t Alarm.getNow() {
        atomic {
            uint8_t count = TCNT0;
            bool wrapped = READ_BIT(TIFR, TOV0) && count < 128;
            return lapStart + count + (wrapped ? 256 : 0);
        }
    }

    /* A match is flagged as the counter leaves the compare value. One that is due in the next
     * tick could be missed while the write crosses to the crystal's clock, so it waits one more. */
    void setCompare(uint32_t now) {
        uint32_t elapsed = now - t0;
        uint32_t left = elapsed >= dt ? 0 : dt - elapsed;
        if (left > 256) return;
        while (READ_BIT(ASSR, OCR0UB)) continue;
        OCR0 = (uint8_t)now + (left < 2 ? 1 : (uint8_t)(left - 1));
        TIFR = 1 << OCF0;
        SET_BIT(TIMSK, OCIE0);
    }

    /* In a handler that has just ended a deep sleep, TCNT0 is stale: the callers know the time. */
    void check(uint32_t now) {
        CLEAR_BIT(TIMSK, OCIE0);
        if (!running) return;
        if (now - t0 >= dt) {
            running = FALSE;
            signal Alarm.fired();
        } else {
            setCompare(now);
        }
    }

    uint32_t freshTime() {
        while (READ_BIT(ASSR, TCR0UB)) continue;
        if ((MCUCR & (1 << SM0)) != 0) {
            TCCR0 = DIVIDE_BY_32;
            while (READ_BIT(ASSR, TCR0UB)) continue;
        }
        return call Alarm.getNow();
    }

    INTERRUPT(TIMER0_OVF_vect) {
        lapStart += 256;
        if (running) check(freshTime());
    }

    INTERRUPT(TIMER0_COMP_vect) { check(freshTime()); }

    async command void Alarm.startAt(uint32_t start, uint32_t delay) {
        /* Waiting with interrupts off would make the radio miss a byte. */
        while (READ_BIT(ASSR, OCR0UB)) continue;
        atomic {
            t0 = start;
            dt = delay;
            running = TRUE;
            check(call Alarm.getNow());
        }
    }

    async command void Alarm.start(uint32_t delay) {
        call Alarm.startAt(call Alarm.getNow(), delay);
    }

    async command void Alarm.stop() {
        atomic {
            running = FALSE;
            CLEAR_BIT(TIMSK, OCIE0);
        }
    }

    async command bool Alarm.isRunning() { atomic return running; }
    async command uint32_t Alarm.getAlarm() { atomic return t0 + dt; }
    default async event void Alarm.fired() {}
}
