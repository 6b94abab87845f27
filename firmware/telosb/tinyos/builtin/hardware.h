/* The MSP430's interrupt primitives, as the nesC compiler expects them. */
#ifndef HARDWARE_H
#define HARDWARE_H

#include "drivers/mb_mcu.h"

#define CPU_HZ 4194304UL
#define SMCLK_HZ (CPU_HZ / 4)

/* Handlers run with interrupts off, and return TRUE: the scheduler then picks a sleep mode anew. */
#define INTERRUPT(name) bool name() @atomic_hwevent() @C()

typedef uint16_t __nesc_atomic_t;

#ifdef NESC
inline void __nesc_enable_interrupt() { mb_interrupts_restore(GIE); }
inline void __nesc_disable_interrupt() { mb_interrupts_off(); }

__attribute__((always_inline)) __nesc_atomic_t __nesc_atomic_start(void) @spontaneous() {
    return mb_interrupts_off();
}

__attribute__((always_inline)) void __nesc_atomic_end(__nesc_atomic_t saved) @spontaneous() {
    mb_interrupts_restore(saved);
}
#endif

#endif
