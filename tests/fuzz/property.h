/* What the C targets share. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require(condition, #condition)

static inline void require(int holds, const char *text) {
    if (holds) return;
    fprintf(stderr, "broken property: %s\n", text);
    abort();
}

typedef struct {
    const uint8_t *data;
    size_t size;
} input;

/* Zeros follow the end, so that every input means something. */
static inline uint8_t next_byte(input *from) {
    if (from->size == 0) return 0;
    from->size--;
    return *from->data++;
}

static inline uint16_t next_word(input *from) {
    uint8_t low = next_byte(from);
    return low | next_byte(from) << 8;
}
