/* P2.7: a falling edge is an event, unless it comes within 250 ms of the last one. */
#ifndef BUTTON_SENSOR_H
#define BUTTON_SENSOR_H

#include "dev/sensors.h"

extern const struct sensors_sensor button_sensor;

#endif
