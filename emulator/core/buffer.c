#include "core/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory) {
    if (memory) return memory;
    fputs("motebench: the emulator ran out of memory\n", stderr);
    abort();
}

void *allocate_zeroed(size_t size) { return checked(calloc(size ? size : 1, 1)); }

void *duplicate(const void *data, size_t size) {
    void *copy = allocate_zeroed(size);
    return size ? memcpy(copy, data, size) : copy;
}

void buffer_append(Buffer *buffer, const void *data, size_t size) {
    if (!size) return;
    if (buffer->size + size > buffer->capacity) {
        buffer->capacity = 2 * (buffer->size + size);
        buffer->data = checked(realloc(buffer->data, buffer->capacity));
    }
    memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}
