/* Sends what the UART asks for through the whole stack, and reports every frame that it accepts. */
configuration ProbeAppC {}
implementation {
    components ProbeP, MainC, PlatformSerialC, ActiveMessageC, ActiveMessageAddressC;
    components TinySecC, CC1000RadioC;

    ProbeP.Boot -> MainC;
    ProbeP.UartControl -> PlatformSerialC;
    ProbeP.UartStream -> PlatformSerialC;
    ProbeP.UartByte -> PlatformSerialC;
    ProbeP.RadioControl -> ActiveMessageC;
    ProbeP.AMSend -> ActiveMessageC;
    ProbeP.Receive -> ActiveMessageC.Receive;
    ProbeP.Receive -> ActiveMessageC.Snoop;
    ProbeP.Address -> ActiveMessageAddressC;
    ProbeP.TinySecMode -> TinySecC;
    ProbeP.TinySecControl -> TinySecC;
    ProbeP.MacControl -> CC1000RadioC;
}
