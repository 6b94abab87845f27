#include "Timer.h"

/* The ADC's reference stays on after a reading, and that is part of the reading's cost. So the
 * result is held back until the reference is off. */
module BenchLightP {
    provides interface Read<uint16_t>;
    uses interface Read<uint16_t> as Diode;
    uses interface Timer<TMilli>;
}
implementation {
    enum { REFERENCE_HOLD_MS = 20 };

    error_t outcome;
    uint16_t reading;

    command error_t Read.read() { return call Diode.read(); }

    event void Diode.readDone(error_t error, uint16_t value) {
        outcome = error;
        reading = value;
        call Timer.startOneShot(REFERENCE_HOLD_MS);
    }

    /* The reference's own timer may be due in the same millisecond, and goes first. */
    task void deliver() { signal Read.readDone(outcome, reading); }

    event void Timer.fired() { post deliver(); }
}
