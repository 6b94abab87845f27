#include "bench_config.h"
#include "system_tasks.h"

/* The benchmark application. Each board supplies BenchBoardC, BenchSensorsC and BenchRadioC. */
configuration BenchAppC {}
implementation {
    components BenchHostC;

#ifdef MB_SENSORS
    components SensingJobP, BenchSensorsC;

    BenchHostC.Job[MB_LIGHT_READ >> 4] -> SensingJobP;
    SensingJobP.Light -> BenchSensorsC.Light;
#ifndef __AVR__
    SensingJobP.Humidity -> BenchSensorsC.Humidity;
    SensingJobP.Temperature -> BenchSensorsC.Temperature;
#endif
#endif

#ifdef MB_RADIO
    components RadioJobP, BenchRadioC, ActiveMessageC, ActiveMessageAddressC, RandomC;
    components new TimerMilliC();

    BenchHostC.Job[MB_RADIO_SEND >> 4] -> RadioJobP;
    RadioJobP.BenchRadio -> BenchRadioC;
    RadioJobP.RadioControl -> ActiveMessageC;
    /* Not AMSenderC, which in TinyOS 2.1.2 overwrites a message's wake-up interval. */
    RadioJobP.AMSend -> ActiveMessageC.AMSend[MB_AM_TYPE];
    RadioJobP.Receive -> ActiveMessageC.Receive[MB_AM_TYPE];
    RadioJobP.Acks -> ActiveMessageC;
    RadioJobP.Address -> ActiveMessageAddressC;
    RadioJobP.Seed -> RandomC;
    RadioJobP.Timer -> TimerMilliC;
#endif
}
