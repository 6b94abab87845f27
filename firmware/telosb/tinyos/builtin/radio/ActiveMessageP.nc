#include "message.h"

/* Active messages (TEP 116) in 802.15.4 frames. */
module ActiveMessageP {
    provides interface AMSend[am_id_t type];
    provides interface Receive[am_id_t type];
    provides interface Packet;
    provides interface AMPacket;
    uses interface FrameQueue;
    uses interface ActiveMessageAddress as Address;
}
implementation {
    uint8_t sequence;

    command error_t AMSend.send[am_id_t type](am_addr_t to, message_t *message, uint8_t length) {
        message_header_t *header = &message->header;
        bool needsAck = message->metadata.wantsAck || message->metadata.wakeupInterval;
        if (length > TOSH_DATA_LENGTH) return ESIZE;
        if (call FrameQueue.isBusy()) return EBUSY;
        header->control = FRAME_SHORT_ADDRESSES | FRAME_TYPE_DATA |
                          (needsAck && to != AM_BROADCAST_ADDR ? FRAME_ACK_REQUEST : 0);
        header->sequence = sequence++;
        header->group = call Address.amGroup();
        header->destination = to;
        header->source = call Address.amAddress();
        header->network = TINYOS_NETWORK;
        header->type = type;
        message->metadata.payloadSize = length;
        message->metadata.wasAcked = FALSE;
        return call FrameQueue.send(message);
    }

    event void FrameQueue.sendDone(message_t *message, error_t error) {
        signal AMSend.sendDone[message->header.type](message, error);
    }

    event message_t *FrameQueue.received(message_t *message) {
        if (message->header.network != TINYOS_NETWORK) return message;
        return signal Receive.receive[message->header.type](message, message->data,
                                                            message->metadata.payloadSize);
    }

    command error_t AMSend.cancel[am_id_t type](message_t *message) { return FAIL; }
    command uint8_t AMSend.maxPayloadLength[am_id_t type]() { return TOSH_DATA_LENGTH; }

    command void *AMSend.getPayload[am_id_t type](message_t *message, uint8_t length) {
        return call Packet.getPayload(message, length);
    }

    command void *Packet.getPayload(message_t *message, uint8_t length) {
        return length <= TOSH_DATA_LENGTH ? message->data : NULL;
    }

    command void Packet.setPayloadLength(message_t *message, uint8_t length) {
        message->metadata.payloadSize = length;
    }

    command void Packet.clear(message_t *message) { memset(message, 0, sizeof *message); }
    command uint8_t Packet.maxPayloadLength() { return TOSH_DATA_LENGTH; }
    command uint8_t Packet.payloadLength(message_t *m) { return m->metadata.payloadSize; }

    command bool AMPacket.isForMe(message_t *m) {
        am_addr_t to = m->header.destination;
        return to == AM_BROADCAST_ADDR || to == call Address.amAddress();
    }

    command am_addr_t AMPacket.address() { return call Address.amAddress(); }
    command am_group_t AMPacket.localGroup() { return call Address.amGroup(); }
    command am_addr_t AMPacket.destination(message_t *m) { return m->header.destination; }
    command am_addr_t AMPacket.source(message_t *m) { return m->header.source; }
    command am_id_t AMPacket.type(message_t *m) { return m->header.type; }
    command am_group_t AMPacket.group(message_t *m) { return m->header.group; }
    command void AMPacket.setDestination(message_t *m, am_addr_t to) { m->header.destination = to; }
    command void AMPacket.setSource(message_t *m, am_addr_t from) { m->header.source = from; }
    command void AMPacket.setType(message_t *m, am_id_t type) { m->header.type = type; }
    command void AMPacket.setGroup(message_t *m, am_group_t group) { m->header.group = group; }

    async event void Address.changed() {}
    default event void AMSend.sendDone[am_id_t type](message_t *message, error_t error) {}

    default event message_t *Receive.receive[am_id_t type](message_t *message, void *payload,
                                                           uint8_t length) {
        return message;
    }
}
