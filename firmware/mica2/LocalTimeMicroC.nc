#include "Timer.h"

configuration LocalTimeMicroC {
    provides interface LocalTime<TMicro>;
}
implementation {
    components MicroClockP, MainC;

    LocalTime = MicroClockP;
    MainC.SoftwareInit -> MicroClockP;
}
