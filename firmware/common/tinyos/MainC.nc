/* The boot sequence (TEP 107). A board supplies PlatformC, McuSleepC and MilliAlarmC. */
configuration MainC {
    provides interface Boot;
    uses interface Init as SoftwareInit;
}
implementation {
    components MainP, PlatformC, TinySchedulerC;

    Boot = MainP;
    SoftwareInit = MainP.SoftwareInit;
    MainP.PlatformInit -> PlatformC;
    MainP.Scheduler -> TinySchedulerC;
}
