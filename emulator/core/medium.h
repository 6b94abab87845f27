/* The air: who hears whom, how strongly, and with what errors.

   Nodes run in turn, up to one look-ahead apart. So a radio chip keeps this promise: whatever it
   asks at its time t was announced by the sender before t - lookahead. It may keep it by
   announcing early (a packet radio knows of a frame a turnaround ahead), by listening late, or
   by both. Results then do not depend on the order in which nodes run. */
#pragma once

#include "core/node.h"
#include "core/random.h"

/* One unbroken transmission at one power. */
typedef struct {
    Time start, end; /* `end` is NEVER until it is known */
    Time byte_time;  /* byte i is on air from start + i x byte_time, first bit highest */
    double frequency_hz, power_dbm;
    Buffer bytes;
    unsigned sender, references;
} Burst;

/* A burst as it reaches one radio. The burst stays valid for BURST_MEMORY after its end. */
typedef struct {
    Burst *burst;
    double milliwatts;
} Signal;

#define BURST_MEMORY (5 * MILLISECOND)

/* What is on the radio's frequency at one instant. */
typedef struct {
    Signal strongest; /* its burst is NULL if there is none */
    double total_mw;  /* with the noise */
    Time until;       /* the next start or end of a burst, as far as announced */
} Air;

/* Lives inside the chip, which sets the first group of fields. */
struct Radio {
    double frequency_hz; /* for sending and listening */
    double bandwidth_hz; /* bursts further than half of this from the frequency are not heard */
    double noise_mw;     /* the receiver's own noise */
    /* Optional. Called with the start of each burst that will reach this node, on any frequency,
       while the sender runs. It may only bring an event forward, to no less than a look-ahead
       after the announcement; the event then looks at the air. */
    void (*announce)(void *context, Time start);
    void *context;

    Node *node;
    Burst *sending;
    Buffer signals; /* of Signal, in order of start and sender */
    Air heard;      /* the last answer of radio_listen(), good from `heard_at` on `heard_hz` */
    Time heard_at;
    double heard_hz;
    uint64_t random;
    double radiated_j;
};

void radio_init(Radio *, Node *, Time lookahead);

/* Starts a burst at `start`, now or later, and ends any burst before it. */
void radio_begin(Radio *, Time start, Time byte_time, double power_dbm);
/* Appends a byte. The chip counts node->radio_bytes_sent itself. */
void radio_put(Radio *, uint8_t byte);
/* Ends the burst, if there is one, at `end`, now or later. */
void radio_end(Radio *, Time end);

Air radio_listen(Radio *, Time at);
/* The strongest of the first bursts on this frequency that start after `after`; NULL if none. */
Signal radio_next_signal(Radio *, Time after);
/* The ratio of a signal to the noise and all other bursts at one instant. */
double radio_sinr(Radio *, Signal, Time at);
/* Flips each bit with this probability. */
uint8_t radio_corrupt(Radio *, uint8_t bits, double bit_error_rate);

static inline double to_milliwatts(double dbm) { return exp(dbm * 0.23025850929940458); }
static inline double to_dbm(double milliwatts) { return 10 * log10(milliwatts); }

/* The rest is for the core. */
typedef struct {
    uint32_t receiver;
    float gain_db;
} Link;

/* In the log, each of these is followed by `size` bytes. */
typedef struct {
    double start_s, end_s, frequency_hz, power_dbm;
    uint32_t sender, size;
} LoggedBurst;

typedef struct {
    double fading_db; /* standard deviation */
    Time fading_time;
    bool logging;
    Buffer log;
} Medium;

void radio_destroy(Radio *);
