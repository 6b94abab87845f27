/* What differs between Contiki 2.3 and 2.7. Contiki's version is only a string, so a macro that
 * 2.3 lacks tells them apart. */
#ifndef MB_VERSIONS_H
#define MB_VERSIONS_H

#include "contiki.h"
#include "dev/button-sensor.h"
#include "net/rime.h"

#ifdef SENSORS_ACTIVATE
#include "dev/light-sensor.h"
#include "net/netstack.h"

#define MB_ACTIVATE(sensor) SENSORS_ACTIVATE(sensor)
#define MB_DEACTIVATE(sensor) SENSORS_DEACTIVATE(sensor)
#define MB_READ_LIGHT() light_sensor.value(LIGHT_SENSOR_PHOTOSYNTHETIC)
#define MB_DUTY_CYCLE NETSTACK_RDC
#define MB_SENDS_IN_BACKGROUND 1
typedef const rimeaddr_t mb_sender;
#else
#include "dev/light.h"

/* Every sensor is active from boot. */
#define MB_ACTIVATE(sensor) ((void)0)
#define MB_DEACTIVATE(sensor) ((void)0)
#define MB_READ_LIGHT() sensors_light1()
#define MB_DUTY_CYCLE (*rime_mac)
#define MB_SENDS_IN_BACKGROUND 0
typedef rimeaddr_t mb_sender;
#endif

#endif
