#include "Timer.h"

/* TEP 102. An alarm whose time has passed fires at once. */
interface Alarm<precision_tag, size_type> {
    async command void start(size_type dt);
    async command void startAt(size_type t0, size_type dt);
    async command void stop();
    async event void fired();
    async command bool isRunning();
    async command size_type getNow();
    async command size_type getAlarm();
}
