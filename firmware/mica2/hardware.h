/* The ATmega128's interrupt primitives, as the nesC compiler expects them. */
#ifndef HARDWARE_H
#define HARDWARE_H

#include <avr/io.h>

#define CPU_HZ 7372800UL

/* Handlers run with interrupts off. */
#define INTERRUPT(vector) void vector() __attribute__((signal)) @atomic_hwevent() @C()

#define SET_BIT(port, bit) ((port) |= 1 << (bit))
#define CLEAR_BIT(port, bit) ((port) &= ~(1 << (bit)))
#define READ_BIT(port, bit) (((port) & 1 << (bit)) != 0)

typedef uint8_t __nesc_atomic_t;

inline void __nesc_enable_interrupt() { __asm__ volatile("sei" ::: "memory"); }
inline void __nesc_disable_interrupt() { __asm__ volatile("cli" ::: "memory"); }

__nesc_atomic_t __nesc_atomic_start(void);
void __nesc_atomic_end(__nesc_atomic_t status);

#ifdef NESC
inline __attribute__((always_inline)) __nesc_atomic_t __nesc_atomic_start(void) @spontaneous() {
    __nesc_atomic_t status = SREG;
    __nesc_disable_interrupt();
    return status;
}

inline __attribute__((always_inline)) void __nesc_atomic_end(__nesc_atomic_t status)
    @spontaneous() {
    __asm__ volatile("" ::: "memory");
    SREG = status;
}
#endif

#endif
