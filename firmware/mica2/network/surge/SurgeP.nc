#include "Timer.h"
#include "surge.h"

/* Every mote but the root sends light readings. motebench/network/scenarios/surge.py gives the
 * settings and reads the records, whose number does not depend on the length of the run. */
module SurgeP {
    uses {
        interface Scenario;
        interface MultiHop;
        interface RouteActivity;
        interface Neighbours;
        interface AdaptivePower;
        interface AMPacket;
        interface Read<uint16_t> as Light;
        interface Timer<TMilli> as Sample;
        interface Timer<TMilli> as Window;
        interface Timer<TMilli> as Status;
    }
}
implementation {
    enum { STATUS, TOTALS, ARRIVALS }; /* kinds of record */
    enum { UNCOUNTED, COUNTED };       /* kinds of reading */
    enum { MAX_MOTES = 200 };

    struct {
        uint32_t readingDelay, readingPeriod, beaconDelay, beaconPeriod;
        uint32_t warmUp, window, statusPeriod;
        power_settings power;
    } settings;
    struct {
        uint16_t readings;
        uint32_t frames[POWER_MAX_STEPS];
    } totals; /* within the window */
    uint16_t arrivals[MAX_MOTES];
    bool counting;

    event bool Scenario.configure(const mb_field *given) {
        if (given->size != sizeof settings) return FALSE;
        memcpy(&settings, given->data, sizeof settings);
        memset(&totals, 0, sizeof totals);
        memset(arrivals, 0, sizeof arrivals);
        counting = FALSE;
        return call AdaptivePower.configure(&settings.power);
    }

    event void Scenario.started() {
        call MultiHop.start(settings.beaconDelay, settings.beaconPeriod);
        call Window.startOneShot(settings.warmUp);
        if (call AMPacket.address() == SURGE_ROOT) return;
        call Sample.startOneShot(settings.readingDelay);
        call Status.startPeriodic(settings.statusPeriod);
    }

    event void Window.fired() {
        counting = !counting;
        if (counting) call Window.startOneShot(settings.window);
    }

    event void Sample.fired() {
        call Sample.startOneShot(settings.readingPeriod);
        call Light.read();
    }

    event void Light.readDone(error_t error, uint16_t light) {
        if (!call Scenario.isRunning()) return;
        totals.readings += counting;
        call MultiHop.send(counting ? COUNTED : UNCOUNTED, light);
    }

    event void MultiHop.arrived(const surge_reading *reading) {
        uint16_t origin = reading->header.origin;
        if (reading->kind == COUNTED && origin < MAX_MOTES) arrivals[origin]++;
    }

    event void RouteActivity.frameSent(bool isReading) {
        totals.frames[call AdaptivePower.step()] += counting;
    }

    event void RouteActivity.parentHeard(surge_route route) {}

    event void Status.fired() {
        struct {
            surge_route route;
            uint8_t step, floorStep;
        } status;
        status.route = call Neighbours.route();
        status.step = call AdaptivePower.step();
        status.floorStep = call AdaptivePower.floorStep();
        call Scenario.log(STATUS, &status, sizeof status);
    }

    event void Scenario.stopped() {
        uint16_t record[2], origin;
        call MultiHop.stop();
        call Sample.stop();
        call Window.stop();
        call Status.stop();
        call Scenario.log(TOTALS, &totals, sizeof totals);
        for (origin = 0; origin < MAX_MOTES; origin++) {
            record[0] = origin;
            record[1] = arrivals[origin];
            if (record[1]) call Scenario.log(ARRIVALS, record, sizeof record);
        }
    }
}
