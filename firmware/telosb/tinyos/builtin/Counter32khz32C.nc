#include "Timer.h"

configuration Counter32khz32C {
    provides interface Counter<T32khz, uint32_t>;
}
implementation {
    components CrystalTimerP;

    Counter = CrystalTimerP;
}
