/* Marsaglia's 32-bit xorshift, for back-off. It is no source of keys. A build can define
 * RANDOM_SEED to give a network of motes another run. */
#ifndef RANDOM_SEED
#define RANDOM_SEED 0
#endif

module RandomP {
    provides interface Init;
    provides interface Random;
    provides interface ParameterInit<uint16_t> as SeedInit;
}
implementation {
    uint32_t state;

    async command uint32_t Random.rand32() {
        uint32_t next;
        /* The shifts are too slow for an atomic section. At worst an interrupt draws the same. */
        atomic next = state;
        next ^= next << 8;
        next ^= next >> 9;
        next ^= next << 23;
        atomic state = next;
        return next;
    }

    async command uint16_t Random.rand16() { return call Random.rand32() >> 16; }

    /* The odd multiplier spreads neighbouring seeds apart, and the state is never 0. */
    command error_t SeedInit.init(uint16_t seed) {
        atomic state = (((uint32_t)RANDOM_SEED << 16 | seed) * 2 + 1) * 0x9E3779B1UL;
        return SUCCESS;
    }

    command error_t Init.init() { return call SeedInit.init(TOS_NODE_ID); }
}
