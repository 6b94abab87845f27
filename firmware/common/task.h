/* A compute task: portable code that runs unchanged on every target and on the host. */
#ifndef MB_TASK_H
#define MB_TASK_H

#ifndef NESC /* TinyOS has its own bool */
#include <stdbool.h>
#endif
#include <stdint.h>

/* Lower ids are the application's own: the empty task (0), sensors and the radio. */
#define MB_FIRST_COMPUTE_TASK 0x40
#define MB_MAX_FIELDS 8
/* The most bytes in all the fields of one request, and in those of one reply. */
#define MB_MAX_FIELD_BYTES 640

/* Input data starts at an even address, and stays valid and writable until `finish` returns. */
typedef struct {
    uint8_t *data;
    uint16_t size;
} mb_field;

typedef struct {
    mb_field field[MB_MAX_FIELDS];
    uint8_t count;
} mb_fields;

typedef struct {
    bool (*prepare)(const mb_fields *input); /* not measured; false refuses the input */
    void (*run)(void);                       /* measured, and repeated */
    void (*finish)(mb_fields *output);       /* not measured; points at the results */
} mb_task;

/* Entry i has the id MB_FIRST_COMPUTE_TASK + i. An image holds at most one such table. */
extern const mb_task mb_tasks[];
extern const uint8_t mb_task_count;

/* Feeds the watchdog, where the system has one. A task calls it at least every 0.5 s. */
void mb_keep_alive(void);

#endif
