/* Sorting, formatting and parsing: calls, divisions and branches that depend on the data. */
#define ROUNDS 1000
#include "workload.h"

#include <stdio.h>

static int compare(const void *a, const void *b) {
    return (*(const uint16_t *)a > *(const uint16_t *)b) -
           (*(const uint16_t *)a < *(const uint16_t *)b);
}

static void step(void) {
    uint16_t values[32];
    char line[32];
    for (uint8_t i = 0; i < 32; i++) values[i] = noise();
    qsort(values, 32, sizeof *values, compare);
    for (uint8_t i = 0; i < 32; i += 2) {
        snprintf(line, sizeof line, "%u %04x %s", values[i], values[i + 1], "end");
        checksum += strtoul(line, NULL, 10) / (i + 3) + strlen(line);
    }
}
