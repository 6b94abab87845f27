/* Sequences of operations that run with one dispatch. They are put together from the single
   operations, and can stop after each, so they change the speed and nothing else. Only the last
   of a sequence may jump. */
#pragma once

/* clang-format off */
/* Each operation that compilers emit most, before each of those and each common branch. */
#define BEFORE_COMMON(X, a) \
    X(a, mov) X(a, movw) X(a, ldi) X(a, add) X(a, adc) X(a, subi) X(a, sbci) X(a, cpi) X(a, cpc) \
    X(a, and) X(a, andi) X(a, eor) X(a, lsr) X(a, ror) X(a, ldd) X(a, std) X(a, lds_ram) \
    X(a, breq) X(a, brne) X(a, brcs) X(a, brcc) X(a, rjmp)

#define EACH_COMMON(F, X) \
    F(X, mov) F(X, movw) F(X, ldi) F(X, add) F(X, adc) F(X, subi) F(X, sbci) F(X, cpi) F(X, cpc) \
    F(X, and) F(X, andi) F(X, eor) F(X, ror) F(X, ldd) F(X, std) F(X, ld_inc) F(X, st_inc) \
    F(X, lds_ram)

#define PAIRS(X) EACH_COMMON(BEFORE_COMMON, X) \
    X(push, push) X(pop, pop) X(pop, ret) X(cp, cpc) X(sub, sbc) X(sbc, sbc) X(or, or) X(com, com) \
    X(dec, brne) X(dec, brbc) X(cp, brcs) X(cp, brcc) X(cp, brne) X(lsr, ror) X(lsr, lsr) \
    X(asr, ror) X(or, breq) X(or, brne) X(sbiw, breq) X(sbiw, brne) X(sbiw, brcc) X(adiw, cp) \
    X(mul, add) X(mul, movw) X(swap, andi) X(ld_inc, st_inc) X(ld_dec, st_dec) X(ld_inc, ld_inc) \
    X(in_sreg, cli) X(sts_ram, sts_ram) X(ldi, sts_ram) X(movw, call) X(ldi, call) X(movw, ret) \
    X(eor, ret) X(movw, lpm) X(sbci, lpm) X(lpm, eor)

/* Arithmetic on 16 and 32 bits, and saving registers. */
#define TRIPLES(X) \
    X(cp, cpc, brne) X(cp, cpc, breq) X(cp, cpc, brcs) X(cp, cpc, brcc) X(cp, cpc, cpc) \
    X(cpi, cpc, brne) X(cpi, cpc, breq) X(cpi, cpc, brcs) X(cpi, cpc, brcc) X(subi, cpi, brne) \
    X(subi, sbci, ldd) X(subi, sbci, lpm) X(add, adc, ldd) X(add, adc, adc) X(mul, add, adc) \
    X(sub, sbc, sbc) X(adc, adc, adc) X(lsr, ror, ror) X(ror, ror, ror) X(lds_ram, cpi, brne) \
    X(lds_ram, and, breq) X(lds_ram, and, brne) X(push, push, push) X(pop, pop, pop)

#define QUADRUPLES(X) \
    X(add, adc, adc, adc) X(adc, adc, adc, adc) X(sub, sbc, sbc, sbc) X(subi, sbci, sbci, sbci) \
    X(cp, cpc, cpc, cpc) X(lsr, ror, ror, ror) X(ror, ror, ror, ror) X(eor, eor, eor, eor) \
    X(and, and, and, and) X(or, or, or, or) X(mov, mov, mov, mov) X(ldi, ldi, ldi, ldi) \
    X(ldd, ldd, ldd, ldd) X(std, std, std, std) X(push, push, push, push) X(pop, pop, pop, pop) \
    X(lds_ram, lds_ram, lds_ram, lds_ram) X(sts_ram, sts_ram, sts_ram, sts_ram) \
    X(ld_inc, st_inc, subi, sbci) X(movw, subi, sbci, ldd) X(mov, ldi, subi, sbci)

/* Single operations, then ever longer sequences, through the macros F1 to F4. */
#define EACH_SEQUENCE(F) OPERATIONS(F##1) PAIRS(F##2) TRIPLES(F##3) QUADRUPLES(F##4)
/* clang-format on */
