#include "AM.h"

/* One place in the send queue (TEP 116). */
generic configuration AMSenderC(am_id_t type) {
    provides interface AMSend;
    provides interface Packet;
    provides interface AMPacket;
    provides interface PacketAcknowledgements as Acks;
}
implementation {
    enum { CLIENT = unique(UQ_AM_SENDER) };
    components SendQueueC, new SenderTypeP(type), ActiveMessageC;

    AMSend = SendQueueC.AMSend[CLIENT];
    SendQueueC.SenderType[CLIENT] -> SenderTypeP;
    Packet = ActiveMessageC;
    AMPacket = ActiveMessageC;
    Acks = ActiveMessageC;
}
