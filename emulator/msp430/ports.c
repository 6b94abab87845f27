/* Digital I/O (SLAU049, chapter 9). */
#include "msp430/mcu.h"

enum { IN, OUT, DIRECTION, FLAGS, FALLING, ENABLE };

static const uint8_t bases[PORT_COUNT] = {0x20, 0x28, 0x18, 0x1C, 0x30, 0x34};

static bool interrupts(unsigned port) { return port <= PORT2; }

uint8_t msp_port_selected(const Mcu *mcu, unsigned port) {
    return BYTE_REGISTER(mcu, bases[port] + (interrupts(port) ? 6 : 3));
}

uint8_t mcu_pins_driven(const Mcu *mcu, unsigned port, bool level) {
    const uint8_t *registers = &BYTE_REGISTER(mcu, bases[port]);
    uint8_t outputs = registers[DIRECTION] & ~msp_port_selected(mcu, port);
    return outputs & (level ? registers[OUT] : ~registers[OUT]);
}

static uint8_t pin_levels(const Mcu *mcu, unsigned port) {
    uint8_t by_host = (uint8_t)(mcu->node->driven_pins >> 8 * port);
    uint8_t outside =
        (mcu->board_levels[port] & ~by_host) | (mcu->node->driven_levels >> 8 * port & by_host);
    return (outside | mcu_pins_driven(mcu, port, true)) & ~mcu_pins_driven(mcu, port, false);
}

void mcu_refresh_port(Mcu *mcu, unsigned port) {
    uint8_t *registers = &BYTE_REGISTER(mcu, bases[port]);
    uint8_t levels = pin_levels(mcu, port), changed = levels ^ registers[IN];
    uint8_t selected = msp_port_selected(mcu, port);
    registers[IN] = levels;
    node_set_port(mcu->node, port, levels);
    if (interrupts(port)) {
        registers[FLAGS] |= changed & (levels ^ registers[FALLING]) & ~selected;
        msp_request(mcu, port == PORT1 ? VECTOR_PORT1 : VECTOR_PORT2,
                    registers[FLAGS] & registers[ENABLE]);
    }
    if (changed & selected) msp_timer_pins_changed(&mcu->timers[port == PORT4]);
}

void mcu_set_inputs(Mcu *mcu, unsigned port, uint8_t mask, uint8_t levels) {
    uint8_t changed = (mcu->board_levels[port] ^ levels) & mask;
    mcu->board_levels[port] ^= changed;
    if (changed) mcu_refresh_port(mcu, port);
}

void msp_port_write(Mcu *mcu, unsigned address, uint8_t value) {
    static const uint8_t ports[] = {PORT3, PORT4, PORT1, PORT1, PORT2, PORT2, PORT5, PORT6};
    unsigned port = ports[(address - 0x18) / 4];
    if (address == bases[port] || BYTE_REGISTER(mcu, address) == value) return;
    uint8_t selected = msp_port_selected(mcu, port);
    BYTE_REGISTER(mcu, address) = value;
    mcu_refresh_port(mcu, port);
    if (selected != msp_port_selected(mcu, port))
        msp_timer_pins_changed(&mcu->timers[port == PORT4]);
    mcu->wiring.outputs_changed(mcu->wiring.context, port);
}

void msp_ports_reset(Mcu *mcu) {
    for (unsigned port = 0; port < PORT_COUNT; port++) {
        BYTE_REGISTER(mcu, bases[port] + IN) = pin_levels(mcu, port);
        mcu_refresh_port(mcu, port);
        mcu->wiring.outputs_changed(mcu->wiring.context, port);
    }
}
