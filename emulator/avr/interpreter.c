/* Runs decoded instructions. */
#include "avr/transfer.h"

INLINE Core core_of(Avr *avr, bool careful) {
    return (Core){avr, avr->pc, avr->limit_cycle - avr->cycle, avr->flags, avr->sp, careful};
}

INLINE void put_back(const Core *c) {
    Avr *avr = c->avr;
    avr->pc = c->pc;
    avr->cycle = avr->limit_cycle - c->budget;
    avr->flags = c->flags;
    avr->sp = c->sp;
}

uint8_t avr_status(const Avr *avr) { return packed(avr, avr->flags); }
void avr_set_status(Avr *avr, uint8_t value) { avr->flags = unpacked(avr, value); }

void avr_enter_interrupt(Avr *avr, unsigned vector) {
    Core c = core_of(avr, true);
    unsigned word = 2 * vector + (avr->data[MCUCR] & IVSEL ? BOOT_START / 2 : 0);
    if (!can_jump(&c, word) || !push_return(&c, 0)) return;
    avr->interrupts_on = false;
    jump(&c, word, 4);
    put_back(&c);
}

static __attribute__((noinline)) void step_carefully(Avr *avr) {
    Core c = core_of(avr, true);
    avr->node->now = avr->cycle * avr->period;
    switch (avr_operation(c.pc->handler)) {
#define CASE(a)                                                                                    \
    case OP_##a: op_##a(&c); break;
        OPERATIONS(CASE)
    }
    put_back(&c);
}

/* Threaded code: each handler jumps straight to the next. One runs only while cycles are left. */
#define LABEL(a) &&run_##a,
#define PAIR_LABEL(a, b) &&run_##a##_##b,
#define STEP(a)                                                                                    \
    if (!op_##a(&c)) goto refused;                                                                 \
    if (!LIKELY(c.budget > 0)) goto spent;
#define HANDLER(a) run_##a : STEP(a) goto *handlers[c.pc->handler];
#define PAIR_HANDLER(a, b) run_##a##_##b : STEP(a) STEP(b) goto *handlers[c.pc->handler];

/* Up to the limit, or up to and including the first instruction that needs care. */
void avr_run_instructions(Avr *avr) {
    static const void *const handlers[] = {OPERATIONS(LABEL) PAIRS(PAIR_LABEL)};
    Core c = core_of(avr, false);
    goto *handlers[c.pc->handler];
    OPERATIONS(HANDLER)
    PAIRS(PAIR_HANDLER)
spent:
    put_back(&c);
    return;
refused:
    put_back(&c);
    step_carefully(avr);
}
