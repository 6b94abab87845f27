/* Runs tasks in the order of posting, and sleeps when there is none (TEP 106). */
module SchedulerP {
    provides interface Scheduler;
    provides interface TaskBasic[uint8_t id];
    uses interface McuSleep;
}
implementation {
    enum { TASKS = uniqueCount("TinySchedulerC.TaskBasic") };

    /* A task is queued at most once, so the ring cannot overflow. */
    uint8_t ring[TASKS + 1];
    bool queued[TASKS + 1];
    uint8_t oldest, vacant;

    uint8_t after(uint8_t slot) { return slot == TASKS ? 0 : slot + 1; }

    async command error_t TaskBasic.postTask[uint8_t id]() {
        atomic {
            if (queued[id]) return FAIL;
            queued[id] = TRUE;
            ring[vacant] = id;
            vacant = after(vacant);
        }
        return SUCCESS;
    }

    command bool Scheduler.runNextTask() {
        uint8_t id;
        atomic {
            if (oldest == vacant) return FALSE;
            id = ring[oldest];
            oldest = after(oldest);
            queued[id] = FALSE;
        }
        signal TaskBasic.runTask[id]();
        return TRUE;
    }

    command void Scheduler.taskLoop() {
        for (;;) {
            atomic while (oldest == vacant) call McuSleep.sleep();
            call Scheduler.runNextTask();
        }
    }

    default event void TaskBasic.runTask[uint8_t id]() {}
}
