/* A workload defines step(), which is run ROUNDS times and leaves its trace in `checksum`. */
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

volatile uint32_t checksum;
static void step(void);

static inline uint16_t noise(void) {
    static uint16_t state = 1;
    state ^= state << 7;
    state ^= state >> 9;
    return state ^= state << 8;
}

int main(void) {
    for (uint32_t round = 0; round < ROUNDS; round++) step();
    cli();
    sleep_mode();
}
