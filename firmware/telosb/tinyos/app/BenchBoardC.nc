/* TelosB: the marker is GIO3 (P2.6) and the trigger is the user button's line (P2.7). */
configuration BenchBoardC {
    provides interface GeneralIO as Marker;
    provides interface GpioInterrupt as Trigger;
    provides interface BenchClock;
}
implementation {
    components BenchBoardP, Counter32khz32C;
    components HplMsp430GeneralIOC, new Msp430GpioC(), HplMsp430InterruptC, new Msp430InterruptC();

    Marker = Msp430GpioC.GeneralIO;
    Msp430GpioC.HplGeneralIO -> HplMsp430GeneralIOC.Port26;
    Trigger = Msp430InterruptC.Interrupt;
    Msp430InterruptC.HplInterrupt -> HplMsp430InterruptC.Port27;
    BenchClock = BenchBoardP;
    BenchBoardP.Crystal -> Counter32khz32C;
}
