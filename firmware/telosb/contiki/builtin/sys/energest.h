/* Energest: the time that each part of the mote has been on, in rtimer ticks. */
#ifndef ENERGEST_H
#define ENERGEST_H

#include <stdint.h>

enum {
    ENERGEST_TYPE_CPU,
    ENERGEST_TYPE_LPM,
    ENERGEST_TYPE_IRQ,
    ENERGEST_TYPE_TRANSMIT,
    ENERGEST_TYPE_LISTEN,
    ENERGEST_TYPE_MAX
};

void energest_on(uint8_t type);
void energest_off(uint8_t type);
unsigned long energest_type_time(int type);
/* Must run more often than the rtimer wraps. */
void energest_flush(void);

#endif
