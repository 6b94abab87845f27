/* Ports A to G and the external interrupts on them. */
#include "avr/avr.h"

static const struct {
    uint8_t pin, direction, output;
} PORTS[PORT_COUNT] = {{PINA, DDRA, PORTA}, {PINB, DDRB, PORTB}, {PINC, DDRC, PORTC},
                       {PIND, DDRD, PORTD}, {PINE, DDRE, PORTE}, {PINF, DDRF, PORTF},
                       {PING, DDRG, PORTG}};

enum { LOW_LEVEL, ANY_EDGE, FALLING_EDGE, RISING_EDGE };
enum { ICP1_ON_D = 0x10, ICP3_ON_E = 0x80 };

static unsigned sense(const Avr *avr, unsigned line) {
    return avr->data[line < 4 ? EICRA : EICRB] >> 2 * (line & 3) & 3;
}

/* INT0 to INT3 are PD0 to PD3, and INT4 to INT7 are PE4 to PE7. */
static uint8_t line_levels(const Avr *avr) {
    return (avr->data[PIND] & 0x0F) | (avr->data[PINE] & 0xF0);
}

void external_interrupts_update(Avr *avr) {
    uint8_t low = ~line_levels(avr);
    for (unsigned line = 0; line < 8; line++) {
        if (sense(avr, line) == LOW_LEVEL) avr->data[EIFR] &= ~(1 << line);
        uint8_t raised = sense(avr, line) == LOW_LEVEL ? low : avr->data[EIFR];
        avr_request(avr, VECTOR_INT0 + line, (raised & avr->data[EIMSK]) >> line & 1);
    }
}

void external_interrupts_write(Avr *avr, unsigned address, uint8_t value) {
    avr->data[address] = address == EIFR ? avr->data[EIFR] & ~value : value;
    external_interrupts_update(avr);
}

static void detect_edges(Avr *avr, uint8_t changed) {
    if (!clock_runs(&avr->io_clock)) changed &= 0x0F; /* INT4 to INT7 sample their pins */
    for (unsigned line = 0; line < 8; line++) {
        unsigned edge = line_levels(avr) >> line & 1 ? RISING_EDGE : FALLING_EDGE;
        if (changed >> line & 1 && (sense(avr, line) == edge || sense(avr, line) == ANY_EDGE))
            avr->data[EIFR] |= 1 << line;
    }
    external_interrupts_update(avr);
}

static uint8_t overlay(uint8_t below, uint8_t mask, uint8_t above) {
    return (below & ~mask) | (above & mask);
}

/* An output wins over the host, the host over the board, and the board over a pull-up.
   A floating pin reads low. */
static uint8_t levels_of(const Avr *avr, unsigned port) {
    const Node *node = avr->node;
    uint8_t output = avr->data[PORTS[port].output];
    uint8_t levels = avr->data[SFIOR] & PUD ? 0 : output;
    levels = overlay(levels, avr->board_driven[port], avr->board_levels[port]);
    levels = overlay(levels, node->driven_pins >> 8 * port, node->driven_levels >> 8 * port);
    return overlay(levels, avr->data[PORTS[port].direction], output);
}

static void update_port(Avr *avr, unsigned port) {
    uint8_t levels = levels_of(avr, port), changed = levels ^ avr->data[PORTS[port].pin];
    avr->data[PORTS[port].pin] = levels;
    node_set_port(avr->node, port, levels);
    uint8_t lines = changed & (port == PORT_D ? 0x0F : port == PORT_E ? 0xF0 : 0);
    if (lines) detect_edges(avr, lines);
    if (port == PORT_D && changed & ICP1_ON_D) timers_capture_edge(avr, 1, levels & ICP1_ON_D);
    if (port == PORT_E && changed & ICP3_ON_E) timers_capture_edge(avr, 3, levels & ICP3_ON_E);
    avr->wiring->port_changed(avr->board, port, levels);
}

void avr_update_ports(Avr *avr) {
    for (unsigned port = 0; port < PORT_COUNT; port++) update_port(avr, port);
}

void avr_drive(Avr *avr, unsigned port, uint8_t mask, bool level) {
    uint8_t levels = overlay(avr->board_levels[port], mask, level ? 0xFF : 0);
    if (avr->board_driven[port] & mask && levels == avr->board_levels[port]) return;
    avr->board_driven[port] |= mask;
    avr->board_levels[port] = levels;
    update_port(avr, port);
}

void ports_write(Avr *avr, unsigned address, uint8_t value) {
    for (unsigned port = 0; port < PORT_COUNT; port++) {
        if (address != PORTS[port].direction && address != PORTS[port].output) continue;
        avr->data[address] = value;
        update_port(avr, port);
        return;
    }
}
