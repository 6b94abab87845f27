#include "AM.h"

generic configuration AMReceiverC(am_id_t type) {
    provides interface Receive;
    provides interface Packet;
    provides interface AMPacket;
}
implementation {
    components ActiveMessageC;

    Receive = ActiveMessageC.Receive[type];
    Packet = ActiveMessageC;
    AMPacket = ActiveMessageC;
}
