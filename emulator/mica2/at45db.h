/* The AT45DB041B serial flash, in SPI modes 0 and 3. */
#pragma once

#include "core/node.h"

enum { AT45DB_PAGE = 264, AT45DB_PAGES = 2048 };

typedef struct {
    bool selected, clock, data_out, differs;
    uint8_t code, shifted_in, shifting_out, bit_count;
    uint32_t byte_count, address;
    const struct FlashCommand *command;
    Node *node;
    Device *device;
    Event ready;
    void (*on_ready)(void *board); /* `data_out` may have changed */
    double read_amperes, write_amperes, busy_amperes;
    Time transfer_time, erase_time, program_time;
    uint8_t buffers[2][AT45DB_PAGE];
    uint8_t *memory; /* NULL until it is used */
} At45db;

void at45db_create(At45db *, Node *, void (*on_ready)(void *board));
void at45db_destroy(At45db *);
void at45db_power_on(At45db *);
/* The levels on its pins. While it is selected, `data_out` is then what it puts out. */
void at45db_pins(At45db *, bool selected, bool clock, bool data);
