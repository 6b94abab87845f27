#include "Timer.h"
#include "drivers/mb_light.h"

/* Turns the reference on for a reading, and holds it a while in case another follows. */
module LightP {
    provides interface Read<uint16_t>;
    uses interface Timer<TMilli>;
}
implementation {
    enum { OFF, SETTLING, CONVERTING, HOLDING };
    enum { SETTLING_MS = 17, HOLDING_MS = 20 };

    uint8_t state;
    norace uint16_t value;

    void convert() {
        state = CONVERTING;
        call Timer.stop();
        mb_light_start();
    }

    command error_t Read.read() {
        if (state == HOLDING) {
            convert();
        } else if (state == OFF) {
            state = SETTLING;
            mb_light_reference(TRUE);
            call Timer.startOneShot(SETTLING_MS);
        } else {
            return EBUSY;
        }
        return SUCCESS;
    }

    event void Timer.fired() {
        if (state == SETTLING) {
            convert();
        } else {
            mb_light_reference(FALSE);
            state = OFF;
        }
    }

    task void deliver() {
        state = HOLDING;
        call Timer.startOneShot(HOLDING_MS);
        signal Read.readDone(SUCCESS, value);
    }

    INTERRUPT(mb_adc_interrupt) {
        value = mb_light_finish();
        post deliver();
        return TRUE;
    }
}
