#include "Timer.h"
#include "message.h"

/* The base station sends a probe to the source. It goes through the landmark to the sink, which
 * broadcasts it back. Times in the settings count from the start. */
module LatencyP {
    uses {
        interface Scenario;
        interface LandmarkTree;
        interface AMSend;
        interface Receive;
        interface AMPacket;
        interface Timer<TMilli> as BeaconTimer;
        interface Timer<TMilli>;
    }
}
implementation {
    enum { BASE = 0, RETURNED = 0 };
    enum { CLIMBING, DESCENDING, RETURNING };

    typedef struct {
        uint32_t sentAt;
        uint16_t sequence;
        uint8_t hops;
        uint8_t stage;
    } probe;

    struct {
        uint32_t beaconAt, trailAt, probesAt, period;
        am_addr_t landmark, source, sink;
        uint16_t packets;
        uint8_t payload;
    } settings; /* the neighbours follow */
    message_t message;
    bool busy;
    uint16_t launched;
    uint32_t began;

    bool is(am_addr_t address) { return call AMPacket.address() == address; }

    event bool Scenario.configure(const mb_field *given) {
        if (given->size < sizeof settings) return FALSE;
        memcpy(&settings, given->data, sizeof settings);
        launched = 0;
        return call LandmarkTree.reset(is(settings.landmark),
                                       (const am_addr_t *)(given->data + sizeof settings),
                                       (given->size - sizeof settings) / sizeof(am_addr_t));
    }

    event void Scenario.started() {
        began = call Timer.getNow();
        call BeaconTimer.startOneShotAt(began, settings.beaconAt);
        if (is(settings.sink)) call Timer.startOneShotAt(began, settings.trailAt);
        if (is(BASE)) call Timer.startOneShotAt(began, settings.probesAt);
    }

    void send(am_addr_t to, probe next) {
        if (busy) return;
        next.hops++;
        *(probe *)message.data = next;
        call Scenario.reseed(next.sequence * 101 + next.hops);
        busy = call AMSend.send(to, &message, settings.payload) == SUCCESS;
    }

    void launch() {
        send(settings.source, (probe){call Scenario.now(), launched++, 0, CLIMBING});
        if (launched < settings.packets)
            call Timer.startOneShotAt(began, settings.probesAt + launched * settings.period);
    }

    void forward(probe next) {
        am_addr_t to;
        if (is(settings.landmark)) next.stage = DESCENDING;
        to = next.stage == CLIMBING ? call LandmarkTree.up() : call LandmarkTree.down();
        if (next.stage == DESCENDING && is(settings.sink)) {
            next.stage = RETURNING;
            send(AM_BROADCAST_ADDR, next);
        } else if (to != AM_BROADCAST_ADDR) {
            send(to, next);
        }
    }

    void logReturn(const probe *back) {
        struct {
            uint32_t elapsed;
            uint8_t hops;
        } record = {call Scenario.now() - back->sentAt, back->hops};
        call Scenario.log(RETURNED, &record, sizeof record);
    }

    event message_t *Receive.receive(message_t *arrived, void *payload, uint8_t size) {
        const probe *seen = payload;
        if (size != settings.payload || !call Scenario.isRunning()) return arrived;
        if (seen->stage != RETURNING)
            forward(*seen);
        else if (is(BASE))
            logReturn(seen);
        return arrived;
    }

    event void Timer.fired() {
        if (is(BASE))
            launch();
        else
            call LandmarkTree.layTrail();
    }

    event void BeaconTimer.fired() { call LandmarkTree.beacon(); }
    event void AMSend.sendDone(message_t *sent, error_t error) { busy = FALSE; }

    event void Scenario.stopped() {
        call BeaconTimer.stop();
        call Timer.stop();
    }
}
