/* What a board gives the core, and what it is built from. */
#pragma once

#include "core/buffer.h"
#include "core/timebase.h"
#include <stdbool.h>

typedef struct Node Node;

/* Each function finds its state in node->state and the time in node->now. */
typedef struct {
    const char *name;
    /* Sets node->state (one allocation, which the core frees), initialises events, devices and
       the radio, and reads parameters. The node has no power yet. */
    void (*create)(Node *);
    /* Optional: frees whatever else the board allocated. */
    void (*destroy)(Node *);
    /* Starts the CPU by setting node->cpu_at. With `power_on` every chip starts afresh: the core
       has cancelled all events, zeroed all currents and ended any burst. Without it this is a
       pulse on the processor's reset pin, and the core has touched nothing. */
    void (*reset)(Node *, bool power_on);
    /* Optional: the supply is about to go, so the cycle counters stop. */
    void (*power_off)(Node *);
    /* Runs from node->cpu_at, which is before node->deadline. It must make progress, may return
       early, and must start no instruction at or after the deadline, which event_schedule() can
       bring forward. It sets node->now before it touches a peripheral, and leaves in node->cpu_at
       the time of the next instruction, or NEVER while the CPU sleeps. */
    void (*execute)(Node *);
    /* node->driven_pins or node->driven_levels has changed. */
    void (*pins_driven)(Node *);
    /* The stop bit of a byte from the host has arrived. */
    void (*uart_receive)(Node *, uint8_t byte);
    /* A byte of memory at an address as the ELF file gives it, without side effects, or -1. */
    int (*peek)(Node *, uint32_t address);
    /* CPU clock periods since the node first had power: all, and those spent awake. */
    uint64_t (*cycles)(Node *);
    uint64_t (*active_cycles)(Node *);
} Board;

const Board *board_named(const char *name);

/* A number or list of the board file, under its dotted name. Rows of a table are joined. */
typedef struct {
    char *name;
    double *values;
    size_t count;
} Parameter;

/* One image on one kind of board, shared by all nodes that run it. */
typedef struct {
    const Board *board;
    Buffer parameters;    /* of Parameter */
    Buffer flash;         /* from address 0 to the last byte loaded, with 0xFF in the gaps */
    Buffer eeprom;        /* likewise */
    uint32_t stack_limit; /* the first RAM address above the static data */
    void *shared;         /* for the board, such as decoded code; the core frees it */
} Program;

/* A missing parameter fails the node and reads as 1, or as an empty table. */
double parameter(Node *, const char *name);
const double *parameter_table(Node *, const char *name, size_t *count);

/* Interpolates `column` in a table of `width` columns, whose first column ascends. */
double table_lookup(const double *table, size_t count, size_t width, size_t column, double key);
