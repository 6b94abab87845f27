#include "Timer.h"

generic configuration TimerMilliC() {
    provides interface Timer<TMilli>;
}
implementation {
    components TimersC;

    Timer = TimersC.Timer[unique("TimerMilliC")];
}
