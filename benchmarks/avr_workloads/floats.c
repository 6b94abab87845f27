/* The C library's floating-point routines. */
#define ROUNDS 12000
#include "workload.h"

#include <math.h>

static void step(void) {
    float x = 1 + noise() / 1000.0f;
    checksum += (uint32_t)(1000 * (2 + sinf(x)) * sqrtf(x) + logf(x) / x);
}
