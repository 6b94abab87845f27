configuration CounterAppC {}
implementation {
    enum { AM_COUNT = 0x35 };
    components CounterP, ScenarioC, ActiveMessageC, new TimerMilliC();

    CounterP.Scenario -> ScenarioC;
    CounterP.AMSend -> ActiveMessageC.AMSend[AM_COUNT];
    CounterP.Receive -> ActiveMessageC.Receive[AM_COUNT];
    CounterP.AMPacket -> ActiveMessageC;
    CounterP.Timer -> TimerMilliC;
}
