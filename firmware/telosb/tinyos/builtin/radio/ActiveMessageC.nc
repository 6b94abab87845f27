#include "message.h"

configuration ActiveMessageC {
    provides interface SplitControl;
    provides interface AMSend[am_id_t type];
    provides interface Receive[am_id_t type];
    provides interface Packet;
    provides interface AMPacket;
    provides interface PacketAcknowledgements;
    provides interface LowPowerListening;
}
implementation {
    components ActiveMessageP, LowPowerListeningP, CC2420CsmaC, CC2420PacketC;
    components ActiveMessageAddressC;
    components new TimerMilliC() as DutyTimer, new TimerMilliC() as RepeatTimer;

    AMSend = ActiveMessageP;
    Receive = ActiveMessageP;
    Packet = ActiveMessageP;
    AMPacket = ActiveMessageP;
    ActiveMessageP.Address -> ActiveMessageAddressC;
    ActiveMessageP.FrameQueue -> LowPowerListeningP;
    PacketAcknowledgements = CC2420PacketC;

    SplitControl = LowPowerListeningP.SplitControl;
    LowPowerListening = LowPowerListeningP;
    LowPowerListeningP.Power -> CC2420CsmaC;
    LowPowerListeningP.FrameRadio -> CC2420CsmaC;
    LowPowerListeningP.DutyTimer -> DutyTimer;
    LowPowerListeningP.RepeatTimer -> RepeatTimer;
}
