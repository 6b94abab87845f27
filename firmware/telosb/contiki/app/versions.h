/* The application is written to Contiki 2.7's names. This gives them to 2.3, which is known by
 * what its headers lack, as its version is only a string. */
#ifndef MB_VERSIONS_H
#define MB_VERSIONS_H

#include "contiki.h"
#include "dev/button-sensor.h"
#include "net/rime.h"

#ifdef SENSORS_ACTIVATE
#include "dev/light-sensor.h"
#include "net/netstack.h"

#define MB_SENDS_IN_BACKGROUND 1
#define MB_READ_LIGHT() light_sensor.value(LIGHT_SENSOR_PHOTOSYNTHETIC)
typedef const rimeaddr_t mb_sender;
#else
#include "dev/light.h"

#define MB_SENDS_IN_BACKGROUND 0
#define MB_READ_LIGHT() sensors_light1()
typedef rimeaddr_t mb_sender;

#define NETSTACK_RDC (*rime_mac)
/* Every sensor is active from boot. */
#define SENSORS_ACTIVATE(sensor)
#define SENSORS_DEACTIVATE(sensor)
#endif

#endif
