configuration PlatformC {
    provides interface Init;
}
implementation {
    components PlatformP, MilliAlarmC;

    Init = PlatformP;
    PlatformP.ClockInit -> MilliAlarmC;
}
