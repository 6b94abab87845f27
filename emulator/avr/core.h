/* The terms in which instructions are written. Their effects and cycles are those of the
   ATmega128 datasheet's "Instruction Set Summary".

   Every operation is compiled twice. In the fast loop it may touch only registers and RAM;
   otherwise it changes nothing and returns false, and is then run again with `careful` set. */
#pragma once

#include "avr/avr.h"

#define INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

/* The part of the state that the compiler keeps in host registers. */
typedef struct {
    Avr *avr;
    const Instruction *pc;
    int64_t budget; /* cycles before Avr.limit_cycle */
    Flags flags;
    unsigned sp;
    bool careful;
} Core;

#define OPERATION(name) INLINE bool op_##name(Core *c)
#define DATA (c->avr->data)
#define RD DATA[c->pc->d]
#define RR DATA[c->pc->r]
#define CONSTANT (c->pc->r)

INLINE bool advance(Core *c, int words, int64_t cycles) {
    c->pc += words;
    c->budget -= cycles;
    return true;
}

INLINE bool next(Core *c) { return advance(c, 1, 1); }

/* Byte by byte: one wide load after two narrow stores would stall the host's pipeline. */
INLINE unsigned pair(const Core *c, size_t low) {
    const volatile uint8_t *bytes = DATA;
    return bytes[low] | bytes[low + 1] << 8;
}

INLINE void set_pair(Core *c, size_t low, unsigned value) {
    DATA[low] = value;
    DATA[low + 1] = value >> 8;
}

INLINE uint8_t packed(const Avr *avr, Flags f) {
    unsigned n = f.sign >> 7 & 1, s = f.sign >> 8 & 1, v = (n ^ s ^ f.sign >> 9 ^ f.sign >> 10) & 1;
    return f.carry | !f.nonzero << 1 | n << 2 | v << 3 | s << 4 | (f.half & 16) << 1 |
           avr->transfer << 6 | avr->interrupts_on << 7;
}

INLINE Flags unpacked(Avr *avr, unsigned status) {
    unsigned n = status >> 2 & 1, v = status >> 3 & 1, s = status >> 4 & 1;
    avr->transfer = status & FLAG_T;
    avr->interrupts_on = status & FLAG_I;
    return (Flags){status & FLAG_C, ~status & FLAG_Z, n << 7 | s << 8 | (n ^ v ^ s) << 9,
                   status >> 1};
}
