#include "Timer.h"
#include "bench.h"
#include "system_tasks.h"

module BenchBoardP {
    provides interface Init;
    provides interface BenchClock;
    uses interface LocalTime<TMicro> as Fine;
    uses interface LocalTime<TMilli> as Coarse;
}
implementation {
    /* The trigger's pull-up. */
    command error_t Init.init() {
        PORTD |= 1 << PD0;
        return SUCCESS;
    }

    /* The fine clock stops in deep sleep, which only a sensor reading takes. */
    bool sleepsDeeply() { return mb_job.task_id == MB_LIGHT_READ; }

    async command uint32_t BenchClock.now() {
        return sleepsDeeply() ? call Coarse.get() : call Fine.get();
    }

    command uint32_t BenchClock.hz() { return sleepsDeeply() ? 1024 : 7372800 / 8; }
}
