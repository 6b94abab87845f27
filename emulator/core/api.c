/* What the Python binding calls. It checks the arguments. */
#include "core/network.h"

#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

EXPORT Network *mb_network_create(uint64_t seed, double fading_db, double fading_time_s) {
    Network *network = allocate_zeroed(sizeof *network);
    network->seed = seed;
    network->lookahead = NEVER;
    network->medium.fading_db = fading_db;
    network->medium.fading_time = later(time_from_seconds(fading_time_s), 1);
    return network;
}

static void program_destroy(Program *program) {
    Parameter *parameters = (Parameter *)program->parameters.data;
    for (size_t i = 0; i < program->parameters.size / sizeof *parameters; i++) {
        free(parameters[i].name);
        free(parameters[i].values);
    }
    buffer_free(&program->parameters);
    buffer_free(&program->flash);
    buffer_free(&program->eeprom);
    free(program->shared);
    free(program);
}

EXPORT void mb_network_destroy(Network *network) {
    for (unsigned i = 0; i < network->node_count; i++) node_destroy(network->nodes[i]);
    Program **programs = (Program **)network->programs.data;
    for (size_t i = 0; i < network->programs.size / sizeof *programs; i++)
        program_destroy(programs[i]);
    buffer_free(&network->programs);
    buffer_free(&network->medium.log);
    free(network);
}

EXPORT Time mb_ticks_per_second(void) { return SECOND; }
EXPORT Time mb_now(const Network *network) { return network->now; }

EXPORT const Failure *mb_failure(const Network *network) {
    return network->failure.message[0] ? &network->failure : NULL;
}

/* Returns whether it reached `end`. */
EXPORT bool mb_run(Network *network, Time end, const Node *awaited) {
    size_t bytes_before = awaited ? awaited->to_host.size : 0;
    network->awaited = awaited;
    network_run(network, end);
    return !mb_failure(network) && !(awaited && awaited->to_host.size > bytes_before);
}

EXPORT Buffer *mb_burst_log(Network *network) {
    network->medium.logging = true;
    return &network->medium.log;
}

EXPORT Program *mb_program_create(Network *network, const char *board, const uint8_t *flash,
                                  size_t flash_size, const uint8_t *eeprom, size_t eeprom_size,
                                  uint32_t stack_limit) {
    if (!board_named(board)) return NULL;
    Program *program = allocate_zeroed(sizeof *program);
    program->board = board_named(board);
    program->stack_limit = stack_limit;
    buffer_append(&program->flash, flash, flash_size);
    buffer_append(&program->eeprom, eeprom, eeprom_size);
    buffer_append(&network->programs, &program, sizeof program);
    return program;
}

EXPORT void mb_program_set(Program *program, const char *name, const double *values, size_t count) {
    Parameter entry = {duplicate(name, strlen(name) + 1), duplicate(values, count * sizeof *values),
                       count};
    buffer_append(&program->parameters, &entry, sizeof entry);
}

/* `flash` is as long as the program's. */
EXPORT Node *mb_node_create(Network *network, Program *program, const uint8_t *flash, Time start,
                            const Link *links, size_t link_count) {
    size_t size = program->flash.size;
    Node *node = node_create(network, program, (Buffer){duplicate(flash, size), size, size});
    buffer_append(&node->links, links, link_count * sizeof *links);
    network->nodes[network->node_count++] = node;
    if (mb_failure(network)) return node;
    if (start > network->now)
        event_schedule(node, &node->power_on, start);
    else
        node_set_power(node, true);
    return node;
}

EXPORT void mb_link(Node *sender, uint32_t receiver, float gain_db) {
    buffer_append(&sender->links, &(Link){receiver, gain_db}, sizeof(Link));
}

EXPORT void mb_set_power(Node *node, bool on) { node_set_power(node, on); }

EXPORT void mb_reset(Node *node) {
    if (!node->powered) return;
    node->ended = false;
    node->board->reset(node, false);
}

EXPORT void mb_drive(Node *node, unsigned pin, bool level) {
    uint64_t mask = UINT64_C(1) << pin;
    node->driven_pins |= mask;
    node->driven_levels = level ? node->driven_levels | mask : node->driven_levels & ~mask;
    if (node->powered) node->board->pins_driven(node);
}

EXPORT bool mb_level(const Node *node, unsigned pin) {
    return node->port_levels[pin / 8] >> pin % 8 & 1;
}

EXPORT void mb_uart_write(Node *node, const uint8_t *data, size_t size) {
    node_uart_write(node, data, size);
}

/* The binding drains a buffer by setting its size to 0. */
EXPORT Buffer *mb_uart_output(Node *node) { return &node->to_host; }
EXPORT Buffer *mb_steps(Node *node) { return &node->steps; }
EXPORT Buffer *mb_edges(Node *node) { return &node->edges; }

EXPORT void mb_start_trace(Node *node, int pin) {
    node->traced_pin = pin;
    node->steps.size = node->edges.size = 0;
    node_record_step(node);
}

EXPORT bool mb_read_memory(Node *node, uint32_t address, uint8_t *out, size_t size) {
    for (size_t i = 0; i < size; i++) {
        int byte = node->board->peek(node, address + (uint32_t)i);
        if (byte < 0) return false;
        out[i] = (uint8_t)byte;
    }
    return true;
}

EXPORT uint64_t mb_cycles(Node *node) { return node->board->cycles(node); }
EXPORT uint64_t mb_active_cycles(Node *node) { return node->board->active_cycles(node); }
EXPORT bool mb_ended(const Node *node) { return node->ended; }
EXPORT uint64_t mb_radio_bytes_sent(const Node *node) { return node->radio_bytes_sent; }
EXPORT uint64_t mb_radio_bytes_received(const Node *node) { return node->radio_bytes_received; }
EXPORT double mb_radiated_j(const Node *node) { return node->radio ? node->radio->radiated_j : 0; }

EXPORT const char *mb_device_name(const Node *node, unsigned device) {
    return device < node->device_count ? node->devices[device].name : NULL;
}

EXPORT double mb_device_coulombs(const Node *node, unsigned device) {
    return device_coulombs(&node->devices[device], node->now);
}
