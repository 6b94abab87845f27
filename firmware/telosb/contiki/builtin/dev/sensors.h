#ifndef SENSORS_H
#define SENSORS_H

#include "sys/process.h"

struct sensors_sensor {
    int (*value)(int type);
};

/* Broadcast when a sensor changes, with the sensor as its data. */
#define sensors_event PROCESS_EVENT_SENSORS

/* Every sensor is active from boot. */
void sensors_init(void);

#endif
