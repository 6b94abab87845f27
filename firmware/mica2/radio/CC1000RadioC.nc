configuration CC1000RadioC {
    provides {
        interface SplitControl;
        interface FrameLink;
        interface CC1000Control;
        interface MacControl;
        interface RadioActivity;
    }
}
implementation {
    components CsmaP, CarrierSenseP, CC1000C, TinySecC;
    components AdcC, ActiveMessageAddressC, RandomC, new TimerMilliC();

    SplitControl = CsmaP;
    FrameLink = CsmaP;
    MacControl = CsmaP;
    RadioActivity = CsmaP;
    CC1000Control = CC1000C;

    CsmaP.ByteRadio -> CC1000C;
    CsmaP.CarrierSense -> CarrierSenseP;
    CsmaP.FrameCodec -> TinySecC;
    CsmaP.Strength -> AdcC.AdcSample[unique("AdcC")];
    CsmaP.Address -> ActiveMessageAddressC;
    CsmaP.Random -> RandomC;

    CarrierSenseP.ChannelSample -> AdcC.AdcSample[unique("AdcC")];
    CarrierSenseP.FloorSample -> AdcC.AdcSample[unique("AdcC")];
    CarrierSenseP.Timer -> TimerMilliC;
}
