#include "Timer.h"

configuration TimersC {
    provides interface Timer<TMilli>[uint8_t id];
    provides interface LocalTime<TMilli>;
}
implementation {
    components TimersP, MilliAlarmC;

    Timer = TimersP;
    LocalTime = TimersP;
    TimersP.Alarm -> MilliAlarmC;
}
