/* Calls each of FUNCTIONS with the same input at many addresses, under a storm of interrupts after
 * the first time, and notes what goes wrong. An entry is {function, bytes at its first argument,
 * bytes at its second, or 0 to pass the number 8}. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

void mb_cipher_init(void), mb_cipher_encrypt(void), mb_cipher_decrypt(void);
void mb_permute(void), ghash_init(void), ghash_multiply(void), ascon_permute(void);

typedef struct {
    void *function;
    uint16_t first_size, second_size;
} callee;

#ifdef __AVR__
#define LARGEST_CONTEXT 512
#else
#define LARGEST_CONTEXT 1024
#endif

enum { GAP = 16, AREA = 3 * GAP + LARGEST_CONTEXT + 16 };

static _Alignas(2) uint8_t memory[256 + AREA], before[AREA], expected[AREA];
volatile uint8_t changed_registers, strayed, differed, interrupted, completed;

static inline __attribute__((always_inline)) void scribble_on_stack(uint8_t value) {
    volatile uint8_t scribble[8];
    for (uint8_t i = 0; i < sizeof scribble; i++) scribble[i] = value;
    interrupted = 1;
}

void call_marked(void *first, void *second, void *function);

#ifdef __AVR__
#include "avr_caller.h"
#else
#include "msp430_caller.h"
#endif

static void call_at(const callee *each, uint8_t *area) {
    uint16_t second = 2 * GAP + each->first_size;
    memcpy(area, before, AREA);
    call_marked(area + GAP, each->second_size ? area + second : (void *)8, each->function);
    check_registers();
    for (uint16_t i = 0; i < AREA; i++) {
        bool owned = i - GAP < each->first_size || i - second < each->second_size;
        strayed |= !owned && area[i] != before[i];
    }
}

int main(void) {
    static const callee callees[] = {FUNCTIONS};
    for (uint16_t i = 0, sum = 0; i < AREA; i++) before[i] = (uint8_t)((sum += 0x9E37) >> 7);
    for (uint8_t i = 0; i < sizeof callees / sizeof *callees; i++) {
        call_at(&callees[i], memory);
        memcpy(expected, memory, AREA);
        for (uint16_t place = 0; place < 256; place += PLACE_STEP) {
            start_interrupts((uint8_t)(255 - place / 4));
            call_at(&callees[i], memory + place);
            stop_interrupts();
            differed |= memcmp(expected, memory + place, AREA) != 0;
        }
    }
    completed = 1;
    halt();
    return 0;
}
