/* The photodiode for visible light. An application may make one of these. */
generic configuration HamamatsuS1087ParC() {
    provides interface Read<uint16_t>;
}
implementation {
    components LightP, new TimerMilliC();

    Read = LightP;
    LightP.Timer -> TimerMilliC;
}
