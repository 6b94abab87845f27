configuration LatencyAppC {}
implementation {
    enum { AM_BEACON = 0x31, AM_TRAIL, AM_PROBE };
    components LatencyP, LandmarkP, ScenarioC, ActiveMessageC;
    components new TimerMilliC() as BeaconTimer, new TimerMilliC() as Timer;

    LandmarkP.SendBeacon -> ActiveMessageC.AMSend[AM_BEACON];
    LandmarkP.ReceiveBeacon -> ActiveMessageC.Receive[AM_BEACON];
    LandmarkP.SendTrail -> ActiveMessageC.AMSend[AM_TRAIL];
    LandmarkP.ReceiveTrail -> ActiveMessageC.Receive[AM_TRAIL];
    LandmarkP.AMPacket -> ActiveMessageC;

    LatencyP.Scenario -> ScenarioC;
    LatencyP.LandmarkTree -> LandmarkP;
    LatencyP.AMSend -> ActiveMessageC.AMSend[AM_PROBE];
    LatencyP.Receive -> ActiveMessageC.Receive[AM_PROBE];
    LatencyP.AMPacket -> ActiveMessageC;
    LatencyP.BeaconTimer -> BeaconTimer;
    LatencyP.Timer -> Timer;
}
