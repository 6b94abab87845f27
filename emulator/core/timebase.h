/* The one time base of all nodes, whatever their clocks. */
#pragma once

#include <stdint.h>

typedef int64_t Time;

/* 2^23 x 3^2 x 5^6: the 7.3728 MHz and 32,768 Hz crystals and the microsecond are whole numbers
   of ticks, and a 4 MHz oscillator is resolved to 4 ppm. It lasts for 90 days. */
#define SECOND INT64_C(1179648000000)
#define MILLISECOND (SECOND / 1000)
#define MICROSECOND (SECOND / 1000000)
#define NEVER INT64_MAX

static inline Time time_from_seconds(double seconds) { return (Time)(seconds * SECOND + 0.5); }
static inline double time_in_seconds(Time time) { return (double)time / SECOND; }
static inline Time earlier(Time a, Time b) { return a < b ? a : b; }
static inline Time later(Time a, Time b) { return a > b ? a : b; }
