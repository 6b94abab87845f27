#include "message.h"

/* Holds one message for each AMSenderC, and serves them in turn. */
module SendQueueP {
    provides interface AMSend[uint8_t client];
    uses interface Get<am_id_t> as SenderType[uint8_t client];
    uses interface AMSend as Radio[am_id_t type];
    uses interface Packet;
    uses interface AMPacket;
}
implementation {
    enum { CLIENTS = uniqueCount(UQ_AM_SENDER) };

    message_t *waiting[CLIENTS];
    uint8_t current;
    bool busy;

    error_t submit(uint8_t client) {
        message_t *message = waiting[client];
        error_t error = call Radio.send[call SenderType.get[client]()](
            call AMPacket.destination(message), message, call Packet.payloadLength(message));
        current = client;
        busy = error == SUCCESS;
        return error;
    }

    task void serveNext();

    void finish(error_t error) {
        message_t *message = waiting[current];
        uint8_t client;
        waiting[current] = NULL;
        busy = FALSE;
        /* While others wait, a client that sends again from sendDone goes behind them. */
        for (client = 0; client < CLIENTS; client++) busy |= waiting[client] != NULL;
        if (busy) post serveNext();
        signal AMSend.sendDone[current](message, error);
    }

    task void serveNext() {
        error_t error;
        do current = current + 1 == CLIENTS ? 0 : current + 1;
        while (!waiting[current]);
        error = submit(current);
        if (error != SUCCESS) finish(error);
    }

    command error_t AMSend.send[uint8_t client](am_addr_t destination, message_t *message,
                                                uint8_t length) {
        error_t error;
        if (waiting[client]) return EBUSY;
        if (length > call Packet.maxPayloadLength()) return ESIZE;
        call AMPacket.setDestination(message, destination);
        call Packet.setPayloadLength(message, length);
        waiting[client] = message;
        if (busy) return SUCCESS;
        error = submit(client);
        if (error != SUCCESS) waiting[client] = NULL;
        return error;
    }

    event void Radio.sendDone[am_id_t type](message_t *message, error_t error) {
        if (busy && message == waiting[current]) finish(error);
    }

    command error_t AMSend.cancel[uint8_t client](message_t *message) { return FAIL; }

    command uint8_t AMSend.maxPayloadLength[uint8_t client]() {
        return call Packet.maxPayloadLength();
    }

    command void *AMSend.getPayload[uint8_t client](message_t *message, uint8_t length) {
        return call Packet.getPayload(message, length);
    }

    default command am_id_t SenderType.get[uint8_t client]() { return 0; }
    default event void AMSend.sendDone[uint8_t client](message_t *message, error_t error) {}
}
