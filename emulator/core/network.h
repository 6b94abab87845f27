/* Runs nodes side by side. Boards need not include this. */
#pragma once

#include "core/medium.h"

enum { MAX_NODES = 2048 };

typedef struct {
    uint32_t node, code_address;
    double time_s;
    char message[160]; /* empty while all is well */
} Failure;

struct Network {
    Time now;       /* everything before it has been done */
    Time horizon;   /* of the present round */
    Time end;       /* of the present run */
    Time lookahead; /* the least of the radios' */
    uint64_t seed;
    const Node *awaited; /* whose next UART byte ends the run */
    Medium medium;
    Failure failure;
    Buffer programs; /* of Program pointers */
    unsigned node_count;
    Time next_activity[MAX_NODES]; /* side by side, so that a round passes over sleepers quickly */
    Node *nodes[MAX_NODES];
};

void network_run(Network *, Time end);
/* Ends the run at the first time after node->now that no other node can have passed. */
void network_stop_soon(Network *, Node *);

static inline void network_note_activity(Network *network, const Node *node) {
    network->next_activity[node->index] = node_next_activity(node);
}
