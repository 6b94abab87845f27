/* The builtin runtime: the part of Contiki 2.7's API that the benchmark uses, with the behaviour
 * of Contiki 2.3 on the Tmote Sky. It is not Contiki. */
#ifndef CONTIKI_H
#define CONTIKI_H

#include <stddef.h>

#include "drivers/mb_mcu.h"
#include "sys/clock.h"
#include "sys/etimer.h"
#include "sys/process.h"

#define F_CPU 3900000UL

#endif
