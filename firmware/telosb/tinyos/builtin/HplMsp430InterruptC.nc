configuration HplMsp430InterruptC {
    provides interface GpioInterrupt as Port10; /* the radio's FIFOP */
    provides interface GpioInterrupt as Port15; /* the SHT11's data line */
    provides interface GpioInterrupt as Port27; /* the user button */
}
implementation {
    components PinInterruptsP;

    Port10 = PinInterruptsP.Pin[0x01];
    Port15 = PinInterruptsP.Pin[0x20];
    Port27 = PinInterruptsP.Pin[0x8000];
}
