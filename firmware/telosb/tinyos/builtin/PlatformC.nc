configuration PlatformC {
    provides interface Init;
}
implementation {
    components PlatformP, CrystalTimerP;

    Init = PlatformP;
    PlatformP.TimerInit -> CrystalTimerP;
}
