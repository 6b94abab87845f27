/* Puts any bytes on the air. The UART gives their number, and then the bytes. */
configuration ForgerAppC {}
implementation {
    components ForgerP, MainC, PlatformSerialC, CC1000C;

    ForgerP.Boot -> MainC;
    ForgerP.UartControl -> PlatformSerialC;
    ForgerP.UartStream -> PlatformSerialC;
    ForgerP.ByteRadio -> CC1000C;
}
