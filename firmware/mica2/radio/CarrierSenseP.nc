#include "Timer.h"

/* The channel is clear if any of five RSSI samples is quieter than the noise floor, which
 * follows the median of the last nine idle samples. A higher count is a weaker signal. */
module CarrierSenseP {
    provides interface CarrierSense;
    uses interface AdcSample as ChannelSample;
    uses interface AdcSample as FloorSample;
    uses interface Timer<TMilli>;
}
implementation {
    enum { RSSI_CHANNEL = 0, TRIES = 5, HISTORY = 9, FIRST_FLOOR = 0x120 };
    enum { SMOOTHING = 16, EARLY_SAMPLES = 30, EARLY_PERIOD_MS = 128, LATE_PERIOD_MS = 2560 };

    uint16_t noiseFloor = FIRST_FLOOR;
    uint16_t smoothed; /* SMOOTHING times the floor; 0 until there is a median */
    uint16_t history[HISTORY];
    uint8_t oldest, samples;
    norace uint16_t latest;
    norace uint8_t triesLeft;

    void schedule() {
        call Timer.startOneShot(samples < EARLY_SAMPLES ? EARLY_PERIOD_MS : LATE_PERIOD_MS);
    }

    command void CarrierSense.start() { schedule(); }
    command void CarrierSense.stop() { call Timer.stop(); }

    event void Timer.fired() {
        if (signal CarrierSense.isIdle()) call FloorSample.request(RSSI_CHANNEL);
        schedule();
    }

    uint16_t median() {
        uint8_t i, j;
        uint16_t best = 0;
        for (i = 0; i < HISTORY; i++) {
            uint8_t notBelow = 0;
            for (j = 0; j < HISTORY; j++) notBelow += history[j] >= history[i];
            if (notBelow > HISTORY / 2 && history[i] > best) best = history[i];
        }
        return best;
    }

    task void updateFloor() {
        uint16_t estimate;
        history[oldest] = latest;
        if (++oldest == HISTORY) oldest = 0;
        if (samples < EARLY_SAMPLES) samples++;
        if (samples < HISTORY) return;
        /* Slowly, as in TinyOS: on a busy channel, idle samples fall on colliding frames. */
        smoothed += smoothed ? median() - smoothed / SMOOTHING : median() * SMOOTHING;
        estimate = smoothed / SMOOTHING;
        atomic noiseFloor = estimate;
    }

    async event void FloorSample.ready(uint16_t value) {
        latest = value;
        if (signal CarrierSense.isIdle()) post updateFloor();
    }

    async command void CarrierSense.assess() {
        triesLeft = TRIES;
        call ChannelSample.request(RSSI_CHANNEL);
    }

    async event void ChannelSample.ready(uint16_t value) {
        bool clear = value >= noiseFloor;
        if (clear || --triesLeft == 0)
            signal CarrierSense.assessed(clear);
        else
            call ChannelSample.request(RSSI_CHANNEL);
    }
}
