/* The builtin runtime: the part of Contiki 2.3's API that the benchmark uses, with that
 * version's behaviour on the Tmote Sky. It is not Contiki. */
#ifndef CONTIKI_H
#define CONTIKI_H

#include <stddef.h>

#include "drivers/mb_mcu.h"
#include "sys/clock.h"
#include "sys/etimer.h"
#include "sys/process.h"

#define F_CPU 3900000UL

#define splhigh() mb_interrupts_off()
#define splx(saved) mb_interrupts_restore(saved)

#endif
