#include "Timer.h"

/* Timer 3 at an eighth of the CPU clock, 921600 Hz. It stands still in any sleep but idle. */
module MicroClockP {
    provides interface Init;
    provides interface LocalTime<TMicro>;
}
implementation {
    uint16_t laps;

    command error_t Init.init() {
        TCCR3B = 1 << CS31;
        SET_BIT(ETIMSK, TOIE3);
        return SUCCESS;
    }

    INTERRUPT(TIMER3_OVF_vect) { laps++; }

    async command uint32_t LocalTime.get() {
        atomic {
            uint16_t count = TCNT3;
            bool wrapped = READ_BIT(ETIFR, TOV3) && count < 0x8000;
            return (uint32_t)(laps + wrapped) << 16 | count;
        }
    }
}
