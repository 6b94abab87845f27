/* Calls each routine of the C library on the host's operands. */
#include <string.h>

#include "task.h"

static mb_fields input;
static uint64_t results[8];
static int8_t order;

static bool take(const mb_fields *fields) {
    input = *fields;
    return true;
}

#define ARITHMETIC(name, unsigned_type, signed_type)                                               \
    static void name(void) {                                                                       \
        volatile unsigned_type a = *(unsigned_type *)input.field[0].data;                          \
        volatile unsigned_type b = *(unsigned_type *)input.field[1].data;                          \
        volatile uint8_t count = input.field[2].data[0];                                           \
        unsigned_type *out = (unsigned_type *)results;                                             \
        for (volatile uint8_t i = 0; i < 8; i++) {                                                 \
            switch (i) {                                                                           \
            case 0: out[i] = a * b; break;                                                         \
            case 1: out[i] = a / b; break;                                                         \
            case 2: out[i] = a % b; break;                                                         \
            case 3: out[i] = (signed_type)a / (signed_type)b; break;                               \
            case 4: out[i] = (signed_type)a % (signed_type)b; break;                               \
            case 5: out[i] = a << count; break;                                                    \
            case 6: out[i] = a >> count; break;                                                    \
            default: out[i] = (signed_type)a >> count;                                             \
            }                                                                                      \
        }                                                                                          \
    }

ARITHMETIC(words, uint16_t, int16_t)
ARITHMETIC(longs, uint32_t, int32_t)
ARITHMETIC(long_longs, uint64_t, int64_t)

static void give_results(mb_fields *output) {
    output->field[0] = (mb_field){(uint8_t *)results, 8 * input.field[0].size};
    output->count = 1;
}

/* Fields: three buffers, then the destination's offset, the source's, and the size. */
static void move_memory(void) {
    uint8_t *copied = input.field[0].data, *moved = input.field[1].data, *set = input.field[2].data;
    uint8_t to = input.field[3].data[0], from = input.field[3].data[1];
    uint8_t size = input.field[3].data[2];
    int difference = memcmp(copied + to, moved + from, size);
    order = (difference > 0) - (difference < 0);
    memcpy(copied + to, moved + from, size);
    memmove(moved + to, moved + from, size);
    memset(set + to, 0x1200 | from, size);
}

static void give_memory(mb_fields *output) {
    *output = input;
    output->field[3] = (mb_field){(uint8_t *)&order, 1};
}

const mb_task mb_tasks[] = {{take, words, give_results},
                            {take, longs, give_results},
                            {take, long_longs, give_results},
                            {take, move_memory, give_memory}};
const uint8_t mb_task_count = 4;
