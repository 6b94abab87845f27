configuration SurgeAppC {}
implementation {
    components SurgeP, MultiHopP, NeighboursP, AdaptivePowerP;
    components ScenarioC, ActiveMessageC, CC1000RadioC, new PhotoC();
    components new TimerMilliC() as Sample, new TimerMilliC() as Window;
    components new TimerMilliC() as Status, new TimerMilliC() as Beacon, new TimerMilliC() as Hold;

    SurgeP.Scenario -> ScenarioC;
    SurgeP.MultiHop -> MultiHopP;
    SurgeP.RouteActivity -> MultiHopP;
    SurgeP.Neighbours -> NeighboursP;
    SurgeP.AdaptivePower -> AdaptivePowerP;
    SurgeP.AMPacket -> ActiveMessageC;
    SurgeP.Light -> PhotoC;
    SurgeP.Sample -> Sample;
    SurgeP.Window -> Window;
    SurgeP.Status -> Status;

    MultiHopP.Neighbours -> NeighboursP;
    MultiHopP.AMSend -> ActiveMessageC;
    MultiHopP.Receive -> ActiveMessageC.Receive;
    MultiHopP.Snoop -> ActiveMessageC.Snoop;
    MultiHopP.AMPacket -> ActiveMessageC;
    MultiHopP.Timer -> Beacon;
    NeighboursP.AMPacket -> ActiveMessageC;

    AdaptivePowerP.RouteActivity -> MultiHopP;
    AdaptivePowerP.CC1000Control -> CC1000RadioC;
    AdaptivePowerP.Hold -> Hold;
}
