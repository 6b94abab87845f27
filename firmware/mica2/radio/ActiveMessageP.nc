#include "message.h"

module ActiveMessageP {
    provides {
        interface AMSend[am_id_t type];
        interface Receive[am_id_t type];
        interface Receive as Snoop[am_id_t type];
        interface Packet;
        interface AMPacket;
        interface PacketAcknowledgements as Acks;
    }
    uses interface FrameLink;
    uses interface ActiveMessageAddress as Address;
}
implementation {
    message_t *inFlight;

    command error_t AMSend.send[am_id_t type](am_addr_t to, message_t *m, uint8_t length) {
        error_t error;
        if (inFlight) return EBUSY;
        if (length > TOSH_DATA_LENGTH) return ESIZE;
        m->header.destination = to;
        m->header.source = call Address.amAddress();
        m->header.type = type;
        m->header.length = length;
        m->header.group = call Address.amGroup();
        error = call FrameLink.send(m);
        if (error == SUCCESS) inFlight = m;
        return error;
    }

    event void FrameLink.sendDone(message_t *m, error_t error) {
        inFlight = NULL;
        signal AMSend.sendDone[m->header.type](m, error);
    }

    event message_t *FrameLink.receive(message_t *m) {
        if (call AMPacket.isForMe(m))
            return signal Receive.receive[m->header.type](m, m->data, m->header.length);
        return signal Snoop.receive[m->header.type](m, m->data, m->header.length);
    }

    command void *Packet.getPayload(message_t *m, uint8_t length) {
        return length <= TOSH_DATA_LENGTH ? m->data : NULL;
    }

    command void *AMSend.getPayload[am_id_t type](message_t *m, uint8_t length) {
        return call Packet.getPayload(m, length);
    }

    command bool AMPacket.isForMe(message_t *m) {
        am_addr_t to = m->header.destination;
        return to == AM_BROADCAST_ADDR || to == call Address.amAddress();
    }

    command error_t AMSend.cancel[am_id_t type](message_t *m) { return FAIL; }
    command uint8_t AMSend.maxPayloadLength[am_id_t type]() { return TOSH_DATA_LENGTH; }
    command uint8_t Packet.maxPayloadLength() { return TOSH_DATA_LENGTH; }
    command void Packet.clear(message_t *m) { memset(m, 0, sizeof *m); }
    command uint8_t Packet.payloadLength(message_t *m) { return m->header.length; }
    command void Packet.setPayloadLength(message_t *m, uint8_t size) { m->header.length = size; }
    command am_addr_t AMPacket.address() { return call Address.amAddress(); }
    command am_addr_t AMPacket.destination(message_t *m) { return m->header.destination; }
    command void AMPacket.setDestination(message_t *m, am_addr_t to) { m->header.destination = to; }
    command am_addr_t AMPacket.source(message_t *m) { return m->header.source; }
    command void AMPacket.setSource(message_t *m, am_addr_t from) { m->header.source = from; }
    command am_id_t AMPacket.type(message_t *m) { return m->header.type; }
    command void AMPacket.setType(message_t *m, am_id_t type) { m->header.type = type; }
    command am_group_t AMPacket.group(message_t *m) { return m->header.group; }
    command void AMPacket.setGroup(message_t *m, am_group_t group) { m->header.group = group; }
    command am_group_t AMPacket.localGroup() { return call Address.amGroup(); }

    /* A frame has no bit that asks for an ack: MacControl decides for all of them. */
    async command error_t Acks.requestAck(message_t *m) {
        return call FrameLink.usesAcks() ? SUCCESS : FAIL;
    }

    async command error_t Acks.noAck(message_t *m) {
        return call FrameLink.usesAcks() ? FAIL : SUCCESS;
    }

    async command bool Acks.wasAcked(message_t *m) { return m->metadata.acknowledged; }
    async event void Address.changed() {}

    default event void AMSend.sendDone[am_id_t type](message_t *m, error_t error) {}

    default event message_t *Receive.receive[am_id_t type](message_t *m, void *data, uint8_t size) {
        return m;
    }

    default event message_t *Snoop.receive[am_id_t type](message_t *m, void *data, uint8_t size) {
        return m;
    }
}
