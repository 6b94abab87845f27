/* Instructions that move data or control. */
#pragma once

#include "avr/arithmetic.h"

/* Memory */

INLINE bool reachable(const Core *c, unsigned address) {
    return c->careful || LIKELY(address - RAM_START < RAM_END - RAM_START);
}

INLINE uint8_t load(Core *c, unsigned address) {
    return c->careful ? avr_read(c->avr, address & 0xFFFF) : DATA[address];
}

INLINE void store(Core *c, unsigned address, uint8_t value) {
    if (!c->careful) {
        DATA[address] = value;
        return;
    }
    avr_write(c->avr, address & 0xFFFF, value);
    c->flags = c->avr->flags;
    c->sp = c->avr->sp;
}

/* The pointer moves by `before` and `after` the access, which is `offset` beyond it. */
INLINE bool indirect(Core *c, bool stores, int before, int after, unsigned offset) {
    size_t pointer = c->pc->r, d = c->pc->d;
    unsigned address = pair(c, pointer) + before + offset;
    if (!reachable(c, address)) return false;
    uint8_t value = stores ? DATA[d] : load(c, address);
    if (stores) store(c, address, value);
    if (before || after) set_pair(c, pointer, address + after);
    if (!stores) DATA[d] = value;
    return advance(c, 1, 2);
}

OPERATION(ldd) { return indirect(c, false, 0, 0, c->pc->k); }
OPERATION(ld_inc) { return indirect(c, false, 0, 1, 0); }
OPERATION(ld_dec) { return indirect(c, false, -1, 0, 0); }
OPERATION(std) { return indirect(c, true, 0, 0, c->pc->k); }
OPERATION(st_inc) { return indirect(c, true, 0, 1, 0); }
OPERATION(st_dec) { return indirect(c, true, -1, 0, 0); }

INLINE bool load_direct(Core *c, int length) {
    RD = load(c, c->pc->k);
    return advance(c, length, length);
}

INLINE bool store_direct(Core *c, int length) {
    store(c, c->pc->k, RD);
    return advance(c, length, length);
}

INLINE bool readable(const Core *c, unsigned io) { return c->careful || !AVR_READERS[io]; }

OPERATION(lds_ram) { return load_direct(c, 2); }
OPERATION(sts_ram) { return store_direct(c, 2); }
OPERATION(lds) { return c->careful && load_direct(c, 2); }
OPERATION(sts) { return c->careful && store_direct(c, 2); }
OPERATION(out) { return c->careful && store_direct(c, 1); }

OPERATION(in) {
    unsigned address = c->pc->k;
    if (address == SPL || address == SPH) return result(c, address == SPL ? c->sp : c->sp >> 8);
    return readable(c, address) && load_direct(c, 1);
}

/* On this chip the whole register is read and written back, which clears any flag in it. */
INLINE bool change_io(Core *c, uint8_t set, uint8_t clear) {
    if (!c->careful) return false;
    store(c, c->pc->d, (load(c, c->pc->d) | set) & ~clear);
    return advance(c, 1, 2);
}

OPERATION(sbi) { return change_io(c, CONSTANT, 0); }
OPERATION(cbi) { return change_io(c, 0, CONSTANT); }

INLINE bool load_program(Core *c, bool extended, bool increments) {
    const Buffer *flash = &c->avr->node->flash;
    unsigned address = pair(c, 30) | (extended ? (DATA[RAMPZ] & 1) << 16 : 0);
    if (increments) set_pair(c, 30, address + 1);
    if (increments && extended) DATA[RAMPZ] = (address + 1) >> 16 & 1;
    RD = LIKELY(address < flash->size) ? flash->data[address] : 0xFF;
    return advance(c, 1, 3);
}

OPERATION(lpm) { return load_program(c, false, false); }
OPERATION(lpm_inc) { return load_program(c, false, true); }
OPERATION(elpm) { return load_program(c, true, false); }
OPERATION(elpm_inc) { return load_program(c, true, true); }

/* The stack. A pointer above RAM never gets this far: writing one is a fault. */

INLINE bool stack_fault(Core *c, unsigned sp) {
    if (c->careful) avr_stack_fault(c->avr, sp);
    return false;
}

INLINE bool can_push(Core *c, unsigned bytes) {
    return LIKELY(c->sp + 1 >= c->avr->stack_limit + bytes) || stack_fault(c, 0);
}

INLINE bool can_pop(Core *c, unsigned bytes) {
    return LIKELY(c->sp + bytes < RAM_END) || stack_fault(c, RAM_END);
}

OPERATION(push) {
    if (!can_push(c, 1)) return false;
    DATA[c->sp--] = RD;
    return advance(c, 1, 2);
}

OPERATION(pop) {
    if (!can_pop(c, 1)) return false;
    RD = DATA[++c->sp];
    return advance(c, 1, 2);
}

/* Control */

INLINE bool branch(Core *c, bool taken) {
    if (!taken) return next(c);
    __asm__ volatile(""); /* A real branch lets the host predict it; a conditional move waits. */
    return advance(c, c->pc->k, 2);
}

INLINE bool skip(Core *c, bool skips) {
    if (!skips) return next(c);
    __asm__ volatile("");
    return advance(c, c->pc->k, c->pc->k);
}

OPERATION(breq) { return branch(c, !c->flags.nonzero); }
OPERATION(brne) { return branch(c, c->flags.nonzero); }
OPERATION(brcs) { return branch(c, c->flags.carry); }
OPERATION(brcc) { return branch(c, !c->flags.carry); }
OPERATION(brlt) { return branch(c, c->flags.sign & 0x100); }
OPERATION(brge) { return branch(c, !(c->flags.sign & 0x100)); }
OPERATION(brbs) { return branch(c, status(c) & CONSTANT); }
OPERATION(brbc) { return branch(c, !(status(c) & CONSTANT)); }
OPERATION(cpse) { return skip(c, RD == RR); }
OPERATION(sbrc) { return skip(c, !(RD & CONSTANT)); }
OPERATION(sbrs) { return skip(c, RD & CONSTANT); }
OPERATION(sbic) { return readable(c, c->pc->d) && skip(c, !(load(c, c->pc->d) & CONSTANT)); }
OPERATION(sbis) { return readable(c, c->pc->d) && skip(c, load(c, c->pc->d) & CONSTANT); }
OPERATION(rjmp) { return advance(c, c->pc->k, 2); }
OPERATION(jmp) { return advance(c, c->pc->k, 3); }

INLINE bool fault(Core *c, const char *what) {
    if (c->careful) node_fail(c->avr->node, avr_code_address(c->avr), "%s", what);
    return false;
}

INLINE bool can_jump(Core *c, unsigned word) {
    return LIKELY(word < c->avr->code->words) || fault(c, "jump out of the program");
}

INLINE bool jump(Core *c, unsigned word, int cycles) {
    c->pc = c->avr->code->at + word;
    return advance(c, 0, cycles);
}

INLINE bool push_return(Core *c, unsigned length) {
    if (!can_push(c, 2)) return false;
    unsigned word = c->pc - c->avr->code->at + length;
    DATA[c->sp--] = word;
    DATA[c->sp--] = word >> 8;
    return true;
}

OPERATION(rcall) { return push_return(c, 1) && advance(c, c->pc->k, 3); }
OPERATION(call) { return push_return(c, 2) && advance(c, c->pc->k, 4); }
OPERATION(ijmp) { return can_jump(c, pair(c, 30)) && jump(c, pair(c, 30), 2); }
OPERATION(icall) {
    return can_jump(c, pair(c, 30)) && push_return(c, 1) && jump(c, pair(c, 30), 3);
}

OPERATION(ret) {
    if (!can_pop(c, 2)) return false;
    unsigned word = __builtin_bswap16(pair(c, c->sp + 1));
    if (!can_jump(c, word)) return false;
    c->sp += 2;
    return jump(c, word, 4);
}

OPERATION(reti) {
    if (!may_enable_interrupts(c) || !op_ret(c)) return false;
    c->avr->interrupts_on = true;
    return hold_interrupts(c);
}

OPERATION(illegal) { return fault(c, "illegal instruction"); }
OPERATION(outside) { return fault(c, "execution reached empty flash"); }

OPERATION(sleep) {
    if (!c->careful) return false;
    c->avr->falling_asleep = DATA[MCUCR] & SE;
    return next(c);
}

OPERATION(halt) {
    if (!c->careful) return false;
    c->avr->falling_asleep = c->avr->halting = true;
    return next(c);
}

OPERATION(wdr) {
    if (c->careful) watchdog_restart(c->avr);
    return c->careful && next(c);
}

OPERATION(spm) {
    if (!c->careful) return false;
    int64_t cycles = flash_store(c->avr);
    c->pc = c->avr->pc;
    return advance(c, 1, cycles);
}
