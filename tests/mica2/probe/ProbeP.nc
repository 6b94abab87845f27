#include "message.h"

module ProbeP {
    uses {
        interface Boot;
        interface StdControl as UartControl;
        interface UartStream;
        interface UartByte;
        interface SplitControl as RadioControl;
        interface AMSend[am_id_t type];
        interface Receive[am_id_t type];
        interface ActiveMessageAddress as Address;
        interface TinySecMode;
        interface TinySecControl;
        interface MacControl;
    }
}
implementation {
    norace struct {
        uint16_t source, destination, counter;
        uint8_t sends, mode, type, group, preamble, keySize, size;
        uint8_t key[32], payload[29];
    } order;
    uint8_t filled;
    message_t outgoing;

    event void Boot.booted() {
        call UartControl.start();
        call UartStream.enableReceiveInterrupt();
        call RadioControl.start();
    }

    void report(uint8_t kind, const uint8_t *data, uint8_t size) {
        call UartByte.send(kind);
        call UartByte.send(size);
        while (size--) call UartByte.send(*data++);
    }

    task void obey() {
        call Address.setAddress(order.group, order.source);
        call MacControl.setPreambleLength(order.preamble);
        call TinySecMode.setTransmitMode(order.mode);
        call TinySecMode.setReceiveMode(order.mode ? TINYSEC_RECEIVE_AUTHENTICATED
                                                   : TINYSEC_RECEIVE_CRC);
        if (order.keySize) {
            call TinySecControl.forgetKeys();
            call TinySecControl.setKey(0, order.key, order.keySize);
        }
        call TinySecControl.skipCounterTo(order.counter);
        memcpy(outgoing.data, order.payload, order.size);
        if (order.sends && call AMSend.send[order.type](order.destination, &outgoing, order.size))
            report('F', NULL, 0);
    }

    async event void UartStream.receivedByte(uint8_t byte) {
        ((uint8_t *)&order)[filled++] = byte;
        if (filled < sizeof order) return;
        filled = 0;
        post obey();
    }

    event void AMSend.sendDone[am_id_t type](message_t *message, error_t error) {
        report(error ? 'F' : message->metadata.acknowledged ? 'A' : 'S', NULL, 0);
    }

    event message_t *Receive.receive[am_id_t type](message_t *message, void *data, uint8_t size) {
        report('R', data, size);
        return message;
    }

    event void RadioControl.startDone(error_t error) {}
    event void RadioControl.stopDone(error_t error) {}
    async event void Address.changed() {}
    async event void UartStream.sendDone(uint8_t *buffer, uint16_t length, error_t error) {}
    async event void UartStream.receiveDone(uint8_t *buffer, uint16_t length, error_t error) {}
}
