#include "Timer.h"
#include "surge.h"

/* Duncan and Malan, Harvard TR-06-04: adaptive power (section 2.2.2), and its floor (2.3.2). */
module AdaptivePowerP {
    provides interface AdaptivePower;
    uses interface RouteActivity;
    uses interface CC1000Control;
    uses interface Timer<TMilli> as Hold;
}
implementation {
    power_settings settings;
    uint8_t step, floorStep;
    surge_route last; /* at the parent's previous beacon */

    void moveTo(uint8_t next) {
        step = next;
        call CC1000Control.setRFPower(settings.steps[step]);
    }

    command bool AdaptivePower.configure(const power_settings *given) {
        settings = *given;
        if (settings.step_count > POWER_MAX_STEPS || settings.first_step >= settings.step_count)
            return FALSE;
        floorStep = 0;
        last.parent = SURGE_NOBODY;
        call Hold.stop();
        moveTo(settings.first_step);
        return TRUE;
    }

    event void RouteActivity.frameSent(bool isReading) {
        if (isReading && settings.wait) settings.wait--;
    }

    uint8_t stepAbove() { return step + 1 < settings.step_count ? step + 1 : step; }

    void moveFloor(surge_route route) {
        if (route.parent != last.parent)
            floorStep = 0;
        else if (last.quality - route.quality >= settings.sharp_drop)
            floorStep = stepAbove();
        last = route;
    }

    uint8_t wantedStep(uint8_t quality) {
        if (quality < settings.low || step < floorStep) return stepAbove();
        return quality > settings.high && step > floorStep ? step - 1 : step;
    }

    event void RouteActivity.parentHeard(surge_route route) {
        uint8_t wanted;
        if (settings.policy == POWER_FIXED || settings.wait) return;
        if (settings.policy == POWER_WITH_FLOOR) moveFloor(route);
        wanted = wantedStep(route.quality);
        if (wanted == step || call Hold.isRunning()) return;
        moveTo(wanted);
        call Hold.startOneShot(settings.hold);
    }

    event void Hold.fired() {}
    command uint8_t AdaptivePower.step() { return step; }
    command uint8_t AdaptivePower.floorStep() { return floorStep; }
}
