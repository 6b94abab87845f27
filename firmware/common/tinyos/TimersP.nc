#include "Timer.h"

/* Any number of timers on one alarm, which is set for the earliest of them: there is no tick. */
module TimersP {
    provides interface Timer<TMilli>[uint8_t id];
    provides interface LocalTime<TMilli>;
    uses interface Alarm<TMilli, uint32_t>;
}
implementation {
    enum { TIMERS = uniqueCount("TimerMilliC") };
    enum { STOPPED, ONE_SHOT, PERIODIC };

    typedef struct {
        uint32_t t0, dt;
        uint8_t mode;
    } countdown_t;

    countdown_t timers[TIMERS];

    void fireDueTimers() {
        uint8_t id;
        for (id = 0; id < TIMERS; id++) {
            countdown_t *timer = &timers[id];
            if (timer->mode == STOPPED || call Alarm.getNow() - timer->t0 < timer->dt) continue;
            if (timer->mode == PERIODIC)
                timer->t0 += timer->dt;
            else
                timer->mode = STOPPED;
            signal Timer.fired[id]();
        }
    }

    task void service() {
        uint32_t now, soonest = 0xFFFFFFFF;
        bool running = FALSE;
        countdown_t *timer;

        fireDueTimers();
        now = call Alarm.getNow();
        for (timer = timers; timer < timers + TIMERS; timer++) {
            uint32_t elapsed = now - timer->t0;
            if (timer->mode == STOPPED) continue;
            if (elapsed >= timer->dt) {
                post service();
                return;
            }
            running = TRUE;
            if (timer->dt - elapsed < soonest) soonest = timer->dt - elapsed;
        }
        if (running)
            call Alarm.startAt(now, soonest);
        else
            call Alarm.stop();
    }

    async event void Alarm.fired() { post service(); }

    void start(uint8_t id, uint32_t t0, uint32_t dt, uint8_t mode) {
        timers[id].t0 = t0;
        timers[id].dt = dt;
        timers[id].mode = mode;
        post service();
    }

    command void Timer.startPeriodic[uint8_t id](uint32_t dt) {
        start(id, call Alarm.getNow(), dt, PERIODIC);
    }

    command void Timer.startOneShot[uint8_t id](uint32_t dt) {
        start(id, call Alarm.getNow(), dt, ONE_SHOT);
    }

    command void Timer.startPeriodicAt[uint8_t id](uint32_t t0, uint32_t dt) {
        start(id, t0, dt, PERIODIC);
    }

    command void Timer.startOneShotAt[uint8_t id](uint32_t t0, uint32_t dt) {
        start(id, t0, dt, ONE_SHOT);
    }

    command void Timer.stop[uint8_t id]() { timers[id].mode = STOPPED; }
    command bool Timer.isRunning[uint8_t id]() { return timers[id].mode != STOPPED; }
    command bool Timer.isOneShot[uint8_t id]() { return timers[id].mode != PERIODIC; }
    command uint32_t Timer.getNow[uint8_t id]() { return call Alarm.getNow(); }
    command uint32_t Timer.gett0[uint8_t id]() { return timers[id].t0; }
    command uint32_t Timer.getdt[uint8_t id]() { return timers[id].dt; }
    async command uint32_t LocalTime.get() { return call Alarm.getNow(); }

    default event void Timer.fired[uint8_t id]() {}
}
