#include "Timer.h"
#include "message.h"
#include "surge.h"

/* Beacons, and readings on their way up the tree. Nothing is sent twice. */
module MultiHopP {
    provides interface MultiHop;
    provides interface RouteActivity;
    uses {
        interface Neighbours;
        interface AMSend[am_id_t type];
        interface Receive[am_id_t type];
        interface Receive as Snoop[am_id_t type];
        interface AMPacket;
        interface Timer<TMilli>;
    }
}
implementation {
    enum { QUEUE_SIZE = 16 };

    surge_reading queue[QUEUE_SIZE];
    uint8_t oldest, queued;
    message_t message;
    bool busy, beaconDue;
    uint16_t sequence;
    uint32_t beaconPeriod;

    command void MultiHop.start(uint32_t delay, uint32_t period) {
        sequence = 0;
        beaconPeriod = period;
        call Neighbours.clear();
        call Timer.startOneShot(delay);
    }

    command void MultiHop.stop() {
        call Timer.stop();
        queued = beaconDue = 0;
    }

    uint8_t beaconSize(const surge_beacon *beacon) {
        return sizeof *beacon - (SURGE_MAX_REPORTS - beacon->count) * sizeof(surge_report);
    }

    void transmit(am_id_t type, am_addr_t to, uint8_t size) {
        surge_header *header = (surge_header *)message.data;
        header->sender = call AMPacket.address();
        header->sequence = sequence++;
        header->hops = (call Neighbours.route()).hops;
        busy = call AMSend.send[type](to, &message, size) == SUCCESS;
    }

    void sendNext() {
        if (busy) return;
        if (beaconDue) {
            surge_beacon *beacon = (surge_beacon *)message.data;
            beaconDue = FALSE;
            beacon->header.origin = call AMPacket.address();
            call Neighbours.describe(beacon);
            transmit(AM_SURGE_BEACON, AM_BROADCAST_ADDR, beaconSize(beacon));
        } else if (queued) {
            memcpy(message.data, &queue[oldest], sizeof *queue);
            oldest = (oldest + 1) % QUEUE_SIZE;
            queued--;
            /* SURGE_NOBODY is the broadcast address. */
            transmit(AM_SURGE_READING, (call Neighbours.route()).parent, sizeof *queue);
        }
    }

    event void AMSend.sendDone[am_id_t type](message_t *sent, error_t error) {
        busy = FALSE;
        if (error == SUCCESS) signal RouteActivity.frameSent(type == AM_SURGE_READING);
        sendNext();
    }

    void enqueue(const surge_reading *reading) {
        if (queued < QUEUE_SIZE) queue[(oldest + queued++) % QUEUE_SIZE] = *reading;
        sendNext();
    }

    command void MultiHop.send(uint8_t kind, uint16_t light) {
        surge_reading reading;
        reading.header.origin = call AMPacket.address();
        reading.kind = kind;
        reading.light = light;
        reading.parent = (call Neighbours.route()).parent;
        enqueue(&reading);
    }

    event void Timer.fired() {
        call Timer.startOneShot(beaconPeriod);
        call Neighbours.endPeriod();
        beaconDue = TRUE;
        sendNext();
    }

    void takeBeacon(const surge_beacon *beacon) {
        surge_route route;
        call Neighbours.hear(&beacon->header);
        call Neighbours.hearBeacon(beacon);
        route = call Neighbours.route();
        if (route.parent == beacon->header.sender) signal RouteActivity.parentHeard(route);
    }

    /* A reading that comes from no further out than this mote is in a loop. */
    void takeReading(const surge_reading *reading, am_addr_t to) {
        call Neighbours.hear(&reading->header);
        if (to != call AMPacket.address()) return;
        if (to == SURGE_ROOT)
            signal MultiHop.arrived(reading);
        else if (reading->header.hops > (call Neighbours.route()).hops)
            enqueue(reading);
    }

    message_t *take(am_id_t type, message_t *heard, void *payload, uint8_t size) {
        const surge_beacon *beacon = payload;
        if (!call Timer.isRunning()) return heard;
        if (type == AM_SURGE_READING && size == sizeof(surge_reading))
            takeReading(payload, call AMPacket.destination(heard));
        if (type == AM_SURGE_BEACON && beacon->count <= SURGE_MAX_REPORTS &&
            size == beaconSize(beacon))
            takeBeacon(beacon);
        return heard;
    }

    event message_t *Receive.receive[am_id_t type](message_t *heard, void *payload, uint8_t size) {
        return take(type, heard, payload, size);
    }

    event message_t *Snoop.receive[am_id_t type](message_t *heard, void *payload, uint8_t size) {
        return take(type, heard, payload, size);
    }
}
