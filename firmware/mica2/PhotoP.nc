#include "Timer.h"

generic module PhotoP() {
    provides interface Read<uint16_t>;
    uses interface Timer<TMilli> as WarmUp;
    uses interface AdcSample;
}
implementation {
    enum { POWER_PIN = PE5, CHANNEL = 1, WARM_UP_MS = 10 };

    norace uint16_t reading;

    command error_t Read.read() {
        if (READ_BIT(DDRE, POWER_PIN)) return EBUSY;
        SET_BIT(DDRE, POWER_PIN);
        SET_BIT(PORTE, POWER_PIN);
        call WarmUp.startOneShot(WARM_UP_MS);
        return SUCCESS;
    }

    event void WarmUp.fired() { call AdcSample.request(CHANNEL); }

    task void deliver() {
        CLEAR_BIT(PORTE, POWER_PIN);
        CLEAR_BIT(DDRE, POWER_PIN);
        signal Read.readDone(SUCCESS, reading);
    }

    async event void AdcSample.ready(uint16_t value) {
        reading = value;
        post deliver();
    }
}
