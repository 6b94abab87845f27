/* An application may wire to SplitControl too, to learn when the radio wakes and sleeps. */
configuration CC2420CsmaC {
    provides interface SplitControl;
    provides interface FrameRadio;
}
implementation {
    components CsmaP, CrystalTimerP, HplMsp430InterruptC, RandomC, ActiveMessageAddressC;

    SplitControl = CsmaP;
    FrameRadio = CsmaP;
    CsmaP.Delay -> CrystalTimerP;
    CsmaP.FrameReady -> HplMsp430InterruptC.Port10;
    CsmaP.Random -> RandomC;
    CsmaP.Address -> ActiveMessageAddressC;
}
