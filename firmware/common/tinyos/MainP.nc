module MainP {
    provides interface Boot;
    uses interface Scheduler;
    uses interface Init as PlatformInit;
    uses interface Init as SoftwareInit;
}
implementation {
    int main() @C() @spontaneous() {
        atomic {
            call PlatformInit.init();
            while (call Scheduler.runNextTask()) continue;
            call SoftwareInit.init();
            while (call Scheduler.runNextTask()) continue;
        }
        __nesc_enable_interrupt();
        signal Boot.booted();
        call Scheduler.taskLoop();
        return 0;
    }

    default command error_t SoftwareInit.init() { return SUCCESS; }
    default event void Boot.booted() {}
}
