configuration ThroughputAppC {}
implementation {
    enum { AM_LOAD = 0x30 };
    components ThroughputP, ScenarioC, ActiveMessageC;
    components new TimerMilliC() as WarmUp, new TimerMilliC() as Pace;

    ThroughputP.Scenario -> ScenarioC;
    ThroughputP.AMSend -> ActiveMessageC.AMSend[AM_LOAD];
    ThroughputP.Receive -> ActiveMessageC.Receive[AM_LOAD];
    ThroughputP.AMPacket -> ActiveMessageC;
    ThroughputP.Acks -> ActiveMessageC;
    ThroughputP.WarmUp -> WarmUp;
    ThroughputP.Pace -> Pace;
}
