/* The host protocol and the radio's life cycle, which every network application has. */
configuration ScenarioC {
    provides interface Scenario;
}
implementation {
    enum { SCENARIO_TASK = 0x30 };
    components ScenarioP, BenchHostC, BenchRadioC, ActiveMessageC, ActiveMessageAddressC;
    components CC1000RadioC, TinySecC, RandomC, new TimerMilliC();

    Scenario = ScenarioP;
    BenchHostC.Job[SCENARIO_TASK >> 4] -> ScenarioP;
    ScenarioP.BenchRadio -> BenchRadioC;
    ScenarioP.RadioControl -> ActiveMessageC;
    ScenarioP.MacControl -> CC1000RadioC;
    ScenarioP.TinySecControl -> TinySecC;
    ScenarioP.Address -> ActiveMessageAddressC;
    ScenarioP.Seed -> RandomC;
    ScenarioP.Timer -> TimerMilliC;
}
