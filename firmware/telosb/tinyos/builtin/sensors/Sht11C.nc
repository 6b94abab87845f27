configuration Sht11C {
    provides interface Read<uint16_t>[uint8_t client];
}
implementation {
    components Sht11P, HplMsp430InterruptC, new TimerMilliC();

    Read = Sht11P;
    Sht11P.DataLine -> HplMsp430InterruptC.Port15;
    Sht11P.Timer -> TimerMilliC;
}
