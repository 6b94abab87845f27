/* The ADC converts all the time, so a reading is a register load. */
#ifndef LIGHT_SENSOR_H
#define LIGHT_SENSOR_H

#include "dev/sensors.h"

enum { LIGHT_SENSOR_PHOTOSYNTHETIC, LIGHT_SENSOR_TOTAL_SOLAR };

extern const struct sensors_sensor light_sensor;

#endif
