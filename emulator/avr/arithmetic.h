/* Instructions on registers and flags. */
#pragma once

#include "avr/core.h"

/* Arithmetic and logic */

INLINE uint8_t sum(Core *c, uint8_t a, uint8_t b, unsigned carry) {
    unsigned result = a + b + carry;
    c->flags = (Flags){result >> 8, (uint8_t)result, (int8_t)a + (int8_t)b + carry, a ^ b ^ result};
    return result;
}

/* `nonzero` carries Z over from the lower bytes. */
INLINE uint8_t difference(Core *c, uint8_t a, uint8_t b, unsigned borrow, unsigned nonzero) {
    unsigned result = a - b - borrow;
    c->flags = (Flags){result >> 31, nonzero | (uint8_t)result, (int8_t)a - (int8_t)b - borrow,
                       a ^ b ^ result};
    return result;
}

INLINE uint8_t minus(Core *c, uint8_t a, uint8_t b) { return difference(c, a, b, 0, 0); }

INLINE uint8_t minus_borrow(Core *c, uint8_t a, uint8_t b) {
    return difference(c, a, b, c->flags.carry, c->flags.nonzero);
}

INLINE bool result(Core *c, uint8_t value) {
    RD = value;
    return next(c);
}

INLINE bool signed_result(Core *c, int value) {
    c->flags.nonzero = (uint8_t)value;
    c->flags.sign = value;
    return result(c, value);
}

INLINE bool logic(Core *c, uint8_t value) { return signed_result(c, (int8_t)value); }

INLINE bool shift_right(Core *c, unsigned top) {
    unsigned value = RD;
    c->flags.carry = value & 1;
    c->flags.nonzero = value >> 1 | top;
    c->flags.sign = top | (value & 1) << 8;
    return result(c, c->flags.nonzero);
}

INLINE bool add_to_pair(Core *c, int amount) {
    size_t low = c->pc->d;
    unsigned before = pair(c, low), after = before + amount;
    c->flags.carry = after >> 16 & 1;
    c->flags.nonzero = (uint16_t)after;
    c->flags.sign = ((int16_t)before + amount) >> 8;
    set_pair(c, low, after);
    return advance(c, 1, 2);
}

INLINE bool product(Core *c, int value, unsigned shift) {
    c->flags.carry = value >> 15 & 1;
    c->flags.nonzero = (uint16_t)((unsigned)value << shift);
    set_pair(c, 0, c->flags.nonzero);
    return advance(c, 1, 2);
}

INLINE bool compared(Core *c, __attribute__((unused)) uint8_t difference) { return next(c); }

OPERATION(nop) { return next(c); }
OPERATION(mov) { return result(c, RR); }
OPERATION(ldi) { return result(c, CONSTANT); }
OPERATION(add) { return result(c, sum(c, RD, RR, 0)); }
OPERATION(adc) { return result(c, sum(c, RD, RR, c->flags.carry)); }
OPERATION(sub) { return result(c, minus(c, RD, RR)); }
OPERATION(subi) { return result(c, minus(c, RD, CONSTANT)); }
OPERATION(sbc) { return result(c, minus_borrow(c, RD, RR)); }
OPERATION(sbci) { return result(c, minus_borrow(c, RD, CONSTANT)); }
OPERATION(neg) { return result(c, minus(c, 0, RD)); }
OPERATION(cp) { return compared(c, minus(c, RD, RR)); }
OPERATION(cpi) { return compared(c, minus(c, RD, CONSTANT)); }
OPERATION(cpc) { return compared(c, minus_borrow(c, RD, RR)); }
OPERATION(adiw) { return add_to_pair(c, CONSTANT); }
OPERATION(sbiw) { return add_to_pair(c, -CONSTANT); }
OPERATION(and) { return logic(c, RD & RR); }
OPERATION(andi) { return logic(c, RD & CONSTANT); }
OPERATION(or) { return logic(c, RD | RR); }
OPERATION(ori) { return logic(c, RD | CONSTANT); }
OPERATION(eor) { return logic(c, RD ^ RR); }
OPERATION(inc) { return signed_result(c, (int8_t)RD + 1); }
OPERATION(dec) { return signed_result(c, (int8_t)RD - 1); }
OPERATION(asr) { return shift_right(c, RD & 0x80); }
OPERATION(lsr) { return shift_right(c, 0); }
OPERATION(ror) { return shift_right(c, c->flags.carry << 7); }
OPERATION(swap) { return result(c, RD << 4 | RD >> 4); }
OPERATION(mul) { return product(c, RD * RR, 0); }
OPERATION(muls) { return product(c, (int8_t)RD * (int8_t)RR, 0); }
OPERATION(mulsu) { return product(c, (int8_t)RD * RR, 0); }
OPERATION(fmul) { return product(c, RD * RR, 1); }
OPERATION(fmuls) { return product(c, (int8_t)RD * (int8_t)RR, 1); }
OPERATION(fmulsu) { return product(c, (int8_t)RD * RR, 1); }
OPERATION(bld) { return result(c, c->avr->transfer ? RD | CONSTANT : RD & ~CONSTANT); }

OPERATION(com) {
    c->flags.carry = 1;
    return logic(c, ~RD);
}

OPERATION(movw) {
    const volatile uint8_t *from = &RR;
    volatile uint8_t *to = &RD;
    to[0] = from[0];
    to[1] = from[1];
    return next(c);
}

/* The status register */

INLINE uint8_t status(const Core *c) { return packed(c->avr, c->flags); }

/* The fast loop does not look for interrupts, so it must not enable one that is pending. */
INLINE bool may_enable_interrupts(const Core *c) { return c->careful || LIKELY(!c->avr->pending); }

/* One more instruction runs before any interrupt. */
INLINE bool hold_interrupts(Core *c) {
    c->avr->held_cycle = c->avr->limit_cycle - c->budget;
    return true;
}

INLINE bool set_status(Core *c, uint8_t value) {
    bool enables = value & FLAG_I && !c->avr->interrupts_on;
    if (enables && !may_enable_interrupts(c)) return false;
    c->flags = unpacked(c->avr, value);
    return next(c) && (!enables || hold_interrupts(c));
}

OPERATION(in_sreg) { return result(c, status(c)); }
OPERATION(out_sreg) { return set_status(c, RD); }
OPERATION(bset) { return set_status(c, status(c) | CONSTANT); }
OPERATION(bclr) { return set_status(c, status(c) & ~CONSTANT); }

OPERATION(sei) {
    if (!may_enable_interrupts(c)) return false;
    c->avr->interrupts_on = true;
    return next(c) && hold_interrupts(c);
}

OPERATION(cli) {
    c->avr->interrupts_on = false;
    return next(c);
}

OPERATION(bst) {
    c->avr->transfer = RD & CONSTANT;
    return next(c);
}
