#include "Timer.h"
#include "message.h"

/* Mote 0 broadcasts a count and its address at 4 Hz. The others count what they hear. */
module CounterP {
    uses {
        interface Scenario;
        interface AMSend;
        interface Receive;
        interface AMPacket;
        interface Timer<TMilli>;
    }
}
implementation {
    enum { COUNTER = 0, PERIOD_MS = 256, HEARD = 0 };

    message_t message;
    bool busy;
    uint16_t count;

    event bool Scenario.configure(const mb_field *given) {
        count = 0;
        return given->size == 0;
    }

    event void Scenario.started() {
        if (call AMPacket.address() == COUNTER) call Timer.startPeriodic(PERIOD_MS);
    }

    event void Timer.fired() {
        const uint16_t payload[] = {++count, COUNTER};
        if (busy) return;
        memcpy(message.data, payload, sizeof payload);
        busy = call AMSend.send(AM_BROADCAST_ADDR, &message, sizeof payload) == SUCCESS;
    }

    event void AMSend.sendDone(message_t *sent, error_t error) { busy = FALSE; }

    event message_t *Receive.receive(message_t *arrived, void *payload, uint8_t size) {
        count++;
        return arrived;
    }

    event void Scenario.stopped() {
        call Timer.stop();
        call Scenario.log(HEARD, &count, sizeof count);
    }
}
