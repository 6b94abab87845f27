/* The M25P80 serial flash, without its block protection. */
#pragma once

#include "core/node.h"

enum { M25P80_SECTORS = 16 };

typedef struct {
    Node *node;
    Event written;
    uint8_t *cleared[M25P80_SECTORS]; /* the bits that are 0; NULL while erased */
    bool selected, asleep, write_enabled;
    uint8_t command;
    uint32_t position, address;

    Device *device;
    double asleep_a, standby_a, read_a, write_a;
    Time program_time, sector_time, bulk_time;
} M25p80;

void m25p80_create(M25p80 *, Node *);
void m25p80_destroy(M25p80 *);
void m25p80_power_on(M25p80 *);
void m25p80_select(M25p80 *, bool selected);
uint8_t m25p80_exchange(M25p80 *, uint8_t byte);
void m25p80_program(M25p80 *, uint32_t address, uint8_t byte);
