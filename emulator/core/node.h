/* One mote as the core sees it: events, supply current, pins and the line to the host. */
#pragma once

#include "core/board.h"

typedef struct Network Network;
typedef struct Radio Radio;

/* Lives inside its owner. Events due at one time fire in the order of their event_init(), and
   before an instruction that starts then. */
typedef struct Event {
    Time at; /* NEVER unless scheduled */
    struct Event *next;
    void (*fire)(void *context);
    void *context;
    unsigned rank;
} Event;

enum { MAX_DEVICES = 12, MAX_PORTS = 8 };
#define NO_ADDRESS UINT32_MAX

typedef struct {
    const char *name;
    double amperes, coulombs; /* the charge is that drawn before `since` */
    Time since;
} Device;

typedef struct {
    double time_s, amperes;
} Step;

typedef struct {
    double time_s;
    uint64_t active_cycles, level;
} Edge;

struct Node {
    Time now;      /* of the event, register access or host action being handled */
    Time cpu_at;   /* of the next instruction; NEVER while the CPU sleeps */
    Time deadline; /* where Board.execute must stop */
    Event *events; /* earliest first */
    const Board *board;
    void *state;
    Network *network;
    Program *program;
    Radio *radio;
    Buffer links; /* of Link: who hears this node */
    Buffer flash; /* the program's, with this node's address patched in */
    uint64_t random;
    unsigned index, event_count;
    bool powered, ended;

    /* A pin's number is 8 x port + bit, where port A or port 1 is 0. */
    uint64_t driven_pins, driven_levels; /* by the host */
    uint8_t port_levels[MAX_PORTS];

    Device devices[MAX_DEVICES];
    unsigned device_count;
    int traced_pin; /* -1 while no trace is taken */
    Buffer steps, edges;

    Buffer to_host, from_host;
    size_t from_host_sent;
    Time host_byte_time;
    Event host_byte, power_on;

    uint64_t radio_bytes_sent, radio_bytes_received; /* counted by the radio chip */
};

void event_init(Node *, Event *, void (*fire)(void *context), void *context);
/* Moves the event if it is already scheduled; NEVER cancels it. While it fires, node->now is its
   time and it is no longer scheduled. */
void event_schedule(Node *, Event *, Time at);
void event_cancel(Node *, Event *);

/* Registers a consumer, whose energy is reported under `name`, a string constant. */
Device *node_add_device(Node *, const char *name);
/* Sets its current from node->now on. */
void node_draw(Node *, Device *, double amperes);
double device_coulombs(const Device *, Time now);

/* Reports the levels on a port's eight pins, from node->now on. */
void node_set_port(Node *, unsigned port, uint8_t levels);
/* Gives the host a byte, at the end of its stop bit. */
void node_uart_send(Node *, uint8_t byte);

/* The program has finished (`break`, or sleep with interrupts off). Stops the CPU. */
void node_end(Node *);
/* Stops the whole network with an error. The binding names the function at `code_address`. */
__attribute__((format(printf, 3, 4))) void node_fail(Node *, uint32_t code_address,
                                                     const char *format, ...);

/* The rest is for the core. */
Node *node_create(Network *, Program *, Buffer flash);
void node_destroy(Node *);
void node_set_power(Node *, bool on);
void node_uart_write(Node *, const uint8_t *data, size_t size);
void node_record_step(Node *);
/* Does everything that starts before the network's horizon. */
void node_run(Node *);

static inline Time node_next_activity(const Node *node) {
    return earlier(node->cpu_at, node->events->at);
}
