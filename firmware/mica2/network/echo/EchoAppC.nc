configuration EchoAppC {}
implementation {
    enum { AM_ECHO = 0x34 };
    components EchoP, ScenarioC, ActiveMessageC, RandomC, new TimerMilliC();

    EchoP.Scenario -> ScenarioC;
    EchoP.AMSend -> ActiveMessageC.AMSend[AM_ECHO];
    EchoP.Receive -> ActiveMessageC.Receive[AM_ECHO];
    EchoP.AMPacket -> ActiveMessageC;
    EchoP.Random -> RandomC;
    EchoP.Timer -> TimerMilliC;
}
