/* Runs decoded instructions. */

/* Left to itself GCC merges the handlers' tails, and with them the history by which the host
   predicts each jump. */
#ifndef __clang__
#pragma GCC optimize("no-crossjumping", "no-tree-tail-merge", "no-gcse", "no-tree-slp-vectorize")
#endif

#include "avr/fusion.h"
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
/* clang-format off */
#define STEP(a) if (!op_##a(&core)) goto refused; if (!LIKELY(core.budget > 0)) goto spent;
#define DISPATCH goto *handlers[core.pc->handler];
#define LABEL1(a) &&run_##a,
#define LABEL2(a, b) &&run_##a##_##b,
#define LABEL3(a, b, c) &&run_##a##_##b##_##c,
#define LABEL4(a, b, c, d) &&run_##a##_##b##_##c##_##d,
#define HANDLER1(a) run_##a: STEP(a) DISPATCH
#define HANDLER2(a, b) run_##a##_##b: STEP(a) STEP(b) DISPATCH
#define HANDLER3(a, b, c) run_##a##_##b##_##c: STEP(a) STEP(b) STEP(c) DISPATCH
#define HANDLER4(a, b, c, d) run_##a##_##b##_##c##_##d: STEP(a) STEP(b) STEP(c) STEP(d) DISPATCH

/* Up to the limit, or up to and including the first instruction that needs care. */
void avr_run_instructions(Avr *avr) {
    static const void *const handlers[] = {EACH_SEQUENCE(LABEL)};
    Core core = core_of(avr, false);
    DISPATCH
    EACH_SEQUENCE(HANDLER);
spent:
    put_back(&core);
    return;
refused:
    put_back(&core);
    step_carefully(avr);
}
/* clang-format on */
