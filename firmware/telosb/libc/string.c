#include <stdint.h>
#include <string.h>

void *memmove(void *to, const void *from, size_t size) {
    /* memcpy runs upwards, which is safe unless `to` lies inside the source. */
    if ((uintptr_t)to - (uintptr_t)from >= size) return memcpy(to, from, size);
    while (size--) ((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
    return to;
}

int memcmp(const void *left, const void *right, size_t size) {
    for (const uint8_t *a = left, *b = right; size--; a++, b++)
        if (*a != *b) return *a - *b;
    return 0;
}

size_t strlen(const char *text) {
    const char *end = text;
    while (*end) end++;
    return (size_t)(end - text);
}
