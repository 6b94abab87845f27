configuration KeyingAppC {}
implementation {
    enum { AM_READING = 0x36 };
    components KeyingP, ScenarioC, ActiveMessageC, TinySecC, new TimerMilliC();

    TinySecC.TinySecKeying -> KeyingP;
    KeyingP.TinySecControl -> TinySecC;
    KeyingP.Scenario -> ScenarioC;
    KeyingP.AMSend -> ActiveMessageC.AMSend[AM_READING];
    KeyingP.Receive -> ActiveMessageC.Receive[AM_READING];
    KeyingP.AMPacket -> ActiveMessageC;
    KeyingP.Timer -> TimerMilliC;
}
