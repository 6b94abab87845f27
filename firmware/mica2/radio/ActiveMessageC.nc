#include "message.h"

configuration ActiveMessageC {
    provides {
        interface SplitControl;
        interface AMSend[am_id_t type];
        interface Receive[am_id_t type];
        interface Receive as Snoop[am_id_t type];
        interface Packet;
        interface AMPacket;
        interface PacketAcknowledgements;
    }
}
implementation {
    components ActiveMessageP, CC1000RadioC, ActiveMessageAddressC;

    SplitControl = CC1000RadioC;
    AMSend = ActiveMessageP;
    Receive = ActiveMessageP.Receive;
    Snoop = ActiveMessageP.Snoop;
    Packet = ActiveMessageP;
    AMPacket = ActiveMessageP;
    PacketAcknowledgements = ActiveMessageP;
    ActiveMessageP.FrameLink -> CC1000RadioC;
    ActiveMessageP.Address -> ActiveMessageAddressC;
}
