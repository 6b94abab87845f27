/* The light sensor of the MTS300 board. */
generic configuration PhotoC() {
    provides interface Read<uint16_t>;
}
implementation {
    components new PhotoP(), new TimerMilliC(), AdcC;

    Read = PhotoP;
    PhotoP.WarmUp -> TimerMilliC;
    PhotoP.AdcSample -> AdcC.AdcSample[unique("AdcC")];
}
