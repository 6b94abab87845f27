/* Memory. Running out of it ends the process. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A growing array of one type of element. All zeroes is an empty one. */
typedef struct {
    uint8_t *data;
    size_t size, capacity; /* bytes */
} Buffer;

void *allocate_zeroed(size_t size);
void *duplicate(const void *data, size_t size);
void buffer_append(Buffer *buffer, const void *data, size_t size);
void buffer_free(Buffer *buffer);
