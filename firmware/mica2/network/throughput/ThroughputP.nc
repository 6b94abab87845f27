#include "Timer.h"
#include "message.h"

/* Every mote but 0 sends to mote 0, flat out or at a rate. */
module ThroughputP {
    uses {
        interface Scenario;
        interface AMSend;
        interface Receive;
        interface AMPacket;
        interface PacketAcknowledgements as Acks;
        interface Timer<TMilli> as WarmUp;
        interface Timer<TMilli> as Pace;
    }
}
implementation {
    enum { RECEIVER = 0, COUNTS = 0 };

    struct {
        uint16_t warmUp;
        uint8_t payload;
        uint8_t rate;
    } settings;
    struct {
        uint32_t sent, acked, received;
    } counts;
    message_t message;
    bool busy;
    uint8_t sequence;
    uint32_t began, offered;

    event bool Scenario.configure(const mb_field *given) {
        if (given->size != sizeof settings) return FALSE;
        memcpy(&settings, given->data, sizeof settings);
        offered = sequence = 0;
        return settings.payload <= TOSH_DATA_LENGTH;
    }

    /* A packet that finds the radio busy is dropped. */
    void send() {
        uint8_t i;
        if (busy) return;
        sequence++;
        for (i = 0; i < settings.payload; i++) message.data[i] = sequence + i;
        busy = call AMSend.send(RECEIVER, &message, settings.payload) == SUCCESS;
    }

    void offer() {
        send();
        if (settings.rate) call Pace.startOneShotAt(began, ++offered * 1024 / settings.rate);
    }

    event void Scenario.started() {
        call WarmUp.startOneShot(settings.warmUp);
        began = call Pace.getNow();
        if (call AMPacket.address() != RECEIVER) offer();
    }

    event void WarmUp.fired() { memset(&counts, 0, sizeof counts); }
    event void Pace.fired() { offer(); }

    event void AMSend.sendDone(message_t *sent, error_t error) {
        busy = FALSE;
        counts.sent += error == SUCCESS;
        counts.acked += call Acks.wasAcked(sent);
        if (!settings.rate && call Scenario.isRunning()) send();
    }

    event message_t *Receive.receive(message_t *arrived, void *payload, uint8_t size) {
        uint8_t i, *bytes = payload;
        bool intact = size == settings.payload;
        for (i = 1; i < size; i++) intact &= bytes[i] == (uint8_t)(bytes[0] + i);
        counts.received += intact;
        return arrived;
    }

    event void Scenario.stopped() {
        call WarmUp.stop();
        call Pace.stop();
        call Scenario.log(COUNTS, &counts, sizeof counts);
    }
}
