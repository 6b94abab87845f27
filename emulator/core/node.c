#include "core/network.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Ends every queue, so that none is ever empty. Never written. */
static Event last_event = {.at = NEVER};

void event_init(Node *node, Event *event, void (*fire)(void *), void *context) {
    *event = (Event){.at = NEVER, .fire = fire, .context = context, .rank = node->event_count++};
}

void event_cancel(Node *node, Event *event) {
    if (event->at == NEVER) return;
    Event **link = &node->events;
    while (*link != event) link = &(*link)->next;
    *link = event->next;
    event->at = NEVER;
}

void event_schedule(Node *node, Event *event, Time at) {
    event_cancel(node, event);
    if (at == NEVER) return;
    at = later(at, node->now);
    Event **link = &node->events;
    while ((*link)->at < at || ((*link)->at == at && (*link)->rank < event->rank))
        link = &(*link)->next;
    event->at = at;
    event->next = *link;
    *link = event;
    node->deadline = earlier(node->deadline, at);
}

void node_run(Node *node) {
    const Network *network = node->network;
    while (node_next_activity(node) < network->horizon) {
        Event *event = node->events;
        if (event->at <= node->cpu_at) {
            node->now = event->at;
            node->events = event->next;
            event->at = NEVER;
            event->fire(event->context);
        } else {
            node->now = node->cpu_at;
            node->deadline = earlier(event->at, network->horizon);
            node->board->execute(node);
        }
    }
}

Device *node_add_device(Node *node, const char *name) {
    if (node->device_count == MAX_DEVICES) abort();
    Device *device = &node->devices[node->device_count++];
    device->name = name;
    return device;
}

double device_coulombs(const Device *device, Time now) {
    return device->coulombs + device->amperes * (double)(now - device->since) * (1.0 / SECOND);
}

void node_record_step(Node *node) {
    Step step = {time_in_seconds(node->now), 0};
    for (unsigned i = 0; i < node->device_count; i++) step.amperes += node->devices[i].amperes;
    Step *last = node->steps.size ? (Step *)(node->steps.data + node->steps.size) - 1 : NULL;
    if (last && last->time_s >= step.time_s)
        last->amperes = step.amperes;
    else
        buffer_append(&node->steps, &step, sizeof step);
}

void node_draw(Node *node, Device *device, double amperes) {
    if (amperes == device->amperes) return;
    device->coulombs = device_coulombs(device, node->now);
    device->since = node->now;
    device->amperes = amperes;
    if (node->traced_pin >= 0) node_record_step(node);
}

void node_set_port(Node *node, unsigned port, uint8_t levels) {
    unsigned changed = node->port_levels[port] ^ levels, pin = (unsigned)node->traced_pin;
    node->port_levels[port] = levels;
    if (pin / 8 != port || !(changed >> pin % 8 & 1)) return;
    Edge edge = {time_in_seconds(node->now), node->board->active_cycles(node),
                 levels >> pin % 8 & 1};
    buffer_append(&node->edges, &edge, sizeof edge);
}

void node_uart_send(Node *node, uint8_t byte) {
    buffer_append(&node->to_host, &byte, 1);
    if (node->network->awaited == node) network_stop_soon(node->network, node);
}

static void host_byte_arrives(void *context) {
    Node *node = context;
    uint8_t byte = node->from_host.data[node->from_host_sent++];
    if (node->from_host_sent < node->from_host.size)
        event_schedule(node, &node->host_byte, node->now + node->host_byte_time);
    else
        node->from_host.size = node->from_host_sent = 0;
    node->board->uart_receive(node, byte);
}

void node_uart_write(Node *node, const uint8_t *data, size_t size) {
    if (!node->powered || !size) return;
    if (!node->from_host.size)
        event_schedule(node, &node->host_byte, node->now + node->host_byte_time);
    buffer_append(&node->from_host, data, size);
}

void node_end(Node *node) {
    node->ended = true;
    node->cpu_at = NEVER;
}

void node_fail(Node *node, uint32_t code_address, const char *format, ...) {
    Network *network = node->network;
    node_end(node);
    node->deadline = network->horizon = network->end = 0;
    if (network->failure.message[0]) return;
    network->failure.node = node->index;
    network->failure.code_address = code_address;
    network->failure.time_s = time_in_seconds(node->now);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(network->failure.message, sizeof network->failure.message, format, arguments);
    va_end(arguments);
}

void node_set_power(Node *node, bool on) {
    event_cancel(node, &node->power_on);
    if (on == node->powered) return;
    node->powered = on;
    node->ended = false;
    if (on) {
        node->board->reset(node, true);
        return;
    }
    if (node->board->power_off) node->board->power_off(node);
    node->cpu_at = NEVER;
    node->from_host.size = node->from_host_sent = 0;
    while (node->events != &last_event) event_cancel(node, node->events);
    if (node->radio) radio_end(node->radio, node->now);
    for (unsigned i = 0; i < node->device_count; i++) node_draw(node, &node->devices[i], 0);
    for (unsigned port = 0; port < MAX_PORTS; port++) node_set_port(node, port, 0);
}

static void power_arrives(void *node) { node_set_power(node, true); }

Node *node_create(Network *network, Program *program, Buffer flash) {
    Node *node = allocate_zeroed(sizeof *node);
    node->network = network;
    node->program = program;
    node->board = program->board;
    node->flash = flash;
    node->index = network->node_count;
    node->random = random_fork(network->seed, 2 * node->index);
    node->now = network->now;
    node->cpu_at = NEVER;
    node->events = &last_event;
    node->traced_pin = -1;
    node->host_byte_time = time_from_seconds(10 / parameter(node, "uart_baud"));
    event_init(node, &node->power_on, power_arrives, node);
    event_init(node, &node->host_byte, host_byte_arrives, node);
    node->board->create(node);
    return node;
}

void node_destroy(Node *node) {
    if (node->radio) radio_destroy(node->radio);
    if (node->board->destroy) node->board->destroy(node);
    Buffer *buffers[] = {&node->links, &node->flash,   &node->steps,
                         &node->edges, &node->to_host, &node->from_host};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) buffer_free(buffers[i]);
    free(node->state);
    free(node);
}
