/* Mica2: the marker is PW0 (PC0) and the trigger is the header's SCL line (PD0). */
configuration BenchBoardC {
    provides interface GeneralIO as Marker;
    provides interface GpioInterrupt as Trigger;
    provides interface BenchClock;
}
implementation {
    components BenchBoardP, MainC, MicaBusC, LocalTimeMicroC, LocalTimeMilliC;
    components HplAtm128InterruptC, new Atm128GpioInterruptC();

    Marker = MicaBusC.PW0;
    Trigger = Atm128GpioInterruptC;
    Atm128GpioInterruptC.Atm128Interrupt -> HplAtm128InterruptC.Int0;

    BenchClock = BenchBoardP;
    BenchBoardP.Fine -> LocalTimeMicroC;
    BenchBoardP.Coarse -> LocalTimeMilliC;
    MainC.SoftwareInit -> BenchBoardP;
}
