module CC2420PacketC {
    provides interface CC2420Packet;
    provides interface PacketAcknowledgements as Acks;
}
implementation {
    async command void CC2420Packet.setPower(message_t *message, uint8_t level) {
        message->metadata.power = level;
        message->metadata.hasPower = TRUE;
    }

    async command int8_t CC2420Packet.getRssi(message_t *message) {
        return message->metadata.strength;
    }

    async command error_t Acks.requestAck(message_t *message) {
        message->metadata.wantsAck = TRUE;
        return SUCCESS;
    }

    async command error_t Acks.noAck(message_t *message) {
        message->metadata.wantsAck = FALSE;
        return SUCCESS;
    }

    async command bool Acks.wasAcked(message_t *message) { return message->metadata.wasAcked; }
}
