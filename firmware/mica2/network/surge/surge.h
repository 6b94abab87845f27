/* Surge's packets, as in TinyOS 1.x, and the settings of a run. Everything is little-endian. */
#ifndef SURGE_H
#define SURGE_H

enum { AM_SURGE_READING = 17, AM_SURGE_BEACON = 250 };
enum { SURGE_ROOT = 0, SURGE_NOBODY = 0xFFFF, SURGE_NO_ROUTE = 0xFF, SURGE_MAX_REPORTS = 6 };

typedef struct {
    uint16_t sender;
    uint16_t origin;
    uint16_t sequence; /* of the sender, over all that it sends */
    uint8_t hops;      /* from the sender to the root */
} surge_header;

typedef struct {
    surge_header header;
    uint8_t kind;
    uint16_t light;
    uint16_t parent; /* the origin's */
} surge_reading;

/* A quality is the share of packets that arrive, out of 255. */
typedef struct {
    uint16_t address;
    uint8_t quality;
} surge_report;

typedef struct {
    surge_header header;
    uint16_t parent;
    uint8_t count;
    surge_report reports[SURGE_MAX_REPORTS];
} surge_beacon;

typedef struct {
    uint16_t parent;
    uint8_t hops;
    uint8_t quality; /* of the link towards the parent */
} surge_route;

enum { POWER_FIXED, POWER_ADAPTIVE, POWER_WITH_FLOOR };
enum { POWER_MAX_STEPS = 24 };

/* Duncan and Malan's Table 1, and the radio's steps. */
typedef struct {
    uint32_t hold; /* timer ticks after an adjustment */
    uint16_t wait; /* readings sent or forwarded before the first */
    uint8_t policy;
    uint8_t low, high, sharp_drop; /* qualities */
    uint8_t first_step, step_count;
    uint8_t steps[POWER_MAX_STEPS]; /* values of PA_POW, weakest first */
} power_settings;

#endif
