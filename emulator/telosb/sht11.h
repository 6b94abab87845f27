/* The SHT11 humidity and temperature sensor (SHT1x datasheet), bit by bit. */
#pragma once

#include "core/node.h"

typedef enum {
    SHT11_IDLE,
    SHT11_COMMAND,
    SHT11_NEW_STATUS,
    SHT11_MEASURING,
    SHT11_REPLYING,
} Sht11State;

typedef struct {
    Node *node;
    Event measured;
    Sht11State state;
    Time ready_at;
    bool powered, clock, data; /* as the processor sets them */
    bool start_begun, pulls_low;
    unsigned clocks; /* rising edges in this byte, whose ninth is the acknowledgement */
    uint8_t shifted, command, status, reply[3];
    unsigned reply_size, replied;

    void (*line_changed)(void *context);
    void *context;
    Device *device;
    double measuring_a, asleep_a, temperature_c, humidity_percent;
    Time start_time, time_8_bits, time_12_bits, time_14_bits;
} Sht11;

/* `line_changed` is called when `pulls_low` changes between calls to sht11_set_pins. */
void sht11_create(Sht11 *, Node *, void (*line_changed)(void *), void *context);
void sht11_set_pins(Sht11 *, bool powered, bool clock, bool data);
