#include "Timer.h"

/* TEP 102. Times wrap round, and a t0 is always in the past. */
interface Timer<precision_tag> {
    command void startPeriodic(uint32_t dt);
    command void startOneShot(uint32_t dt);
    command void startPeriodicAt(uint32_t t0, uint32_t dt);
    command void startOneShotAt(uint32_t t0, uint32_t dt);
    command void stop();
    event void fired();
    command bool isRunning();
    command bool isOneShot();
    command uint32_t getNow();
    command uint32_t gett0();
    command uint32_t getdt();
}
