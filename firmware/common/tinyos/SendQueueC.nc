#include "AM.h"

configuration SendQueueC {
    provides interface AMSend[uint8_t client];
    uses interface Get<am_id_t> as SenderType[uint8_t client];
}
implementation {
    components SendQueueP, ActiveMessageC;

    AMSend = SendQueueP.AMSend;
    SenderType = SendQueueP.SenderType;
    SendQueueP.Radio -> ActiveMessageC.AMSend;
    SendQueueP.Packet -> ActiveMessageC;
    SendQueueP.AMPacket -> ActiveMessageC;
}
