#include "tinysec_link.h"

/* A build has TINYSEC_KEY_SLOTS keys, one by default. They share one IV counter, which is 0 at
 * boot; sends that need an IV fail once it is used up. An application that keeps a key across a
 * reset must store the counter and skip past it. */
interface TinySecControl {
    command error_t setKey(uint8_t slot, const uint8_t *key, uint16_t size);
    /* Also restarts the counter, so the keys that follow must be new ones. */
    command void forgetKeys();
    /* The counter never moves back. */
    command void skipCounterTo(uint16_t counter);
    command uint16_t counter();
}
