/* Datasheet 2467, "Modes of Operation" and "Timer/Counter Timing Diagrams". A flag rises at the
   tick on which the counter leaves the matching value. */
#include "avr/counter.h"

#include <string.h>

static unsigned top_of(const Counter *counter, const Waveform *wave) {
    if (wave->top == TOP_IS_COMPARE) return counter->compare[0];
    return wave->top == TOP_IS_CAPTURE ? wave->capture : (unsigned)wave->top;
}

/* The ticks before the counter reaches a value at which something happens. */
static unsigned quiet_ticks(const Counter *counter, const Waveform *wave) {
    unsigned count = counter->count, top = top_of(counter, wave);
    unsigned ticks = counter->down ? count - (count > 0) : (count <= top ? top : wave->max) - count;
    for (unsigned i = 0; i < wave->channels; i++) {
        unsigned away = counter->down ? count - counter->compare[i] : counter->compare[i] - count;
        if (away < ticks) ticks = away;
    }
    return ticks;
}

static unsigned tick(Counter *counter, const Waveform *wave) {
    unsigned count = counter->count, top = top_of(counter, wave), flags = 0;
    for (unsigned i = 0; i < wave->channels; i++)
        if (count == counter->compare[i] && !counter->skip_compare) flags |= COMPARE_A << i;
    bool at_top = count == top && !counter->down && !(counter->skip_compare && wave->top < 0);
    counter->skip_compare = false;
    if (at_top && wave->top == TOP_IS_CAPTURE) flags |= CAPTURE;
    if (at_top && wave->slope >= FAST_PWM)
        memcpy(counter->compare, wave->written, sizeof counter->compare);
    if (counter->down || (at_top && wave->slope == DUAL_SLOPE)) {
        counter->count = count - (count > 0);
        counter->down = counter->count > 0;
        return counter->down ? flags : flags | OVERFLOW;
    }
    counter->count = at_top ? 0 : (count + 1) & wave->max;
    bool overflows = wave->slope == FAST_PWM ? at_top : count == wave->max;
    return overflows ? flags | OVERFLOW : flags;
}

unsigned counter_step(Counter *counter, const Waveform *wave, int64_t *ticks) {
    int64_t quiet = earlier(quiet_ticks(counter, wave), *ticks);
    counter->count += counter->down ? -quiet : quiet;
    if (quiet) counter->skip_compare = false;
    *ticks -= quiet;
    if (!*ticks) return 0;
    --*ticks;
    return tick(counter, wave);
}

unsigned counter_advance(Counter *counter, const Waveform *wave, int64_t ticks) {
    unsigned flags = 0, laps = 0;
    while (ticks > 0) {
        flags |= counter_step(counter, wave, &ticks);
        if (counter->count || ++laps < 3) continue;
        /* A whole lap has run with the final settings, and later ones only repeat it. */
        unsigned top = top_of(counter, wave);
        ticks %= wave->slope == DUAL_SLOPE && top ? 2 * top : top + 1;
    }
    return flags;
}
