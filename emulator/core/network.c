#include "core/network.h"

/* How far one node may run ahead of another. */
static Time stride(const Network *network) { return earlier(network->lookahead, MILLISECOND); }

void network_stop_soon(Network *network, Node *node) {
    Time margin = network->node_count == 1 ? 1 : stride(network);
    network->end = earlier(network->end, node->now + margin);
    network->horizon = earlier(network->horizon, network->end);
    node->deadline = earlier(node->deadline, network->end);
}

static Time first_activity(const Network *network) {
    Time first = NEVER;
    for (unsigned i = 0; i < network->node_count; i++)
        first = earlier(first, network->next_activity[i]);
    return first;
}

static void run_round(Network *network) {
    Node *due[MAX_NODES];
    unsigned count = 0;
    for (unsigned i = 0; i < network->node_count; i++) {
        due[count] = network->nodes[i]; /* without a branch, which could not be predicted */
        count += network->next_activity[i] < network->horizon;
    }
    for (unsigned i = 0; i < count; i++) {
        node_run(due[i]);
        network_note_activity(network, due[i]);
    }
}

void network_run(Network *network, Time end) {
    if (network->failure.message[0]) return;
    network->end = end;
    for (unsigned i = 0; i < network->node_count; i++)
        network_note_activity(network, network->nodes[i]);
    for (Time first; (first = first_activity(network)) < network->end;) {
        network->now = later(network->now, first);
        network->horizon = network->node_count == 1
                               ? network->end
                               : earlier(first + stride(network), network->end);
        run_round(network);
    }
    if (network->failure.message[0]) return;
    network->now = network->end;
    for (unsigned i = 0; i < network->node_count; i++) network->nodes[i]->now = network->now;
}
