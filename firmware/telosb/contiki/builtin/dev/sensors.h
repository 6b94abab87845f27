#ifndef SENSORS_H
#define SENSORS_H

#include "sys/process.h"

struct sensors_sensor {
    int (*value)(int type);
};

/* As in Contiki 2.3, every sensor is active from boot. */
#define SENSORS_ACTIVATE(sensor) ((void)(sensor))
#define SENSORS_DEACTIVATE(sensor) ((void)(sensor))

/* Broadcast when a sensor changes, with the sensor as its data. */
#define sensors_event PROCESS_EVENT_SENSORS

void sensors_init(void);

#endif
