#include "Timer.h"

configuration LocalTimeMilliC {
    provides interface LocalTime<TMilli>;
}
implementation {
    components TimersC;

    LocalTime = TimersC;
}
