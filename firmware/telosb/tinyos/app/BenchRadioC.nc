configuration BenchRadioC {
    provides interface BenchRadio;
}
implementation {
    components BenchRadioP, ActiveMessageC, CC2420CsmaC, CC2420PacketC;

    BenchRadio = BenchRadioP;
    BenchRadioP.LowPowerListening -> ActiveMessageC;
    BenchRadioP.CC2420Packet -> CC2420PacketC;
    BenchRadioP.Power -> CC2420CsmaC.SplitControl;
}
