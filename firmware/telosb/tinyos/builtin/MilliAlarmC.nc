#include "Timer.h"

configuration MilliAlarmC {
    provides interface Alarm<TMilli, uint32_t>;
}
implementation {
    components CrystalTimerP;

    Alarm = CrystalTimerP;
}
