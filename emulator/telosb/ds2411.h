/* The DS2411 serial number, on its 1-Wire line. It knows one command: read ROM. */
#pragma once

#include "core/node.h"

typedef struct {
    Node *node;
    Event pulse;
    Time fell_at;
    bool line, pulls_low; /* `line` is as the processor sets it */
    unsigned slots;       /* since the last reset pulse */
    uint8_t command, rom[8];
    void (*line_changed)(void *context);
    void *context;
} Ds2411;

/* `line_changed` is called when `pulls_low` changes between calls to ds2411_set_line. */
void ds2411_create(Ds2411 *, Node *, uint16_t serial, void (*line_changed)(void *), void *context);
void ds2411_power_on(Ds2411 *);
void ds2411_set_line(Ds2411 *, bool level);
