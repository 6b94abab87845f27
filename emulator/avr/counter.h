/* How a timer counts, whichever its registers and clock. */
#pragma once

#include "avr/avr.h"

enum { COMPARE_A = 1, COMPARE_B = 2, COMPARE_C = 4, OVERFLOW = 8, CAPTURE = 16 };

typedef enum { NORMAL, CLEAR_ON_MATCH, FAST_PWM, DUAL_SLOPE } Slope;
enum { TOP_IS_COMPARE = -1, TOP_IS_CAPTURE = -2 };

typedef struct {
    Slope slope;
    int top; /* a number, or the register that holds it */
    unsigned max, capture, channels;
    const uint16_t *written; /* compare values, which PWM modes take over at the top */
} Waveform;

/* Both return the flags raised. This one goes to the next tick that can raise any, but no
   further than *ticks, from which it subtracts. */
unsigned counter_step(Counter *, const Waveform *, int64_t *ticks);
unsigned counter_advance(Counter *, const Waveform *, int64_t ticks);
