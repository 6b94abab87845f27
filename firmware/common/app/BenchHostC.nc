/* The host protocol, with the marker and the trigger. An application wires its jobs to it. */
configuration BenchHostC {
    uses interface BenchJob as Job[uint8_t family];
}
implementation {
    components BenchP, MainC, PlatformSerialC, BenchBoardC;

    Job = BenchP.Job;
    BenchP.Boot -> MainC;
    BenchP.UartControl -> PlatformSerialC;
    BenchP.UartStream -> PlatformSerialC;
    BenchP.UartByte -> PlatformSerialC;
    BenchP.Marker -> BenchBoardC.Marker;
    BenchP.Trigger -> BenchBoardC.Trigger;
    BenchP.BenchClock -> BenchBoardC;
}
