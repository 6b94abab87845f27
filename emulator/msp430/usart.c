/* The two USARTs, as UART and as SPI master (SLAU049, chapters 13 and 14), a character at a time.
 */
#include <stdlib.h>

#include "msp430/mcu.h"

struct MspUsartLayout {
    unsigned index;
    uint8_t receive_bit, transmit_bit; /* in IEx, IFGx and MEx */
    MspVector receive_vector, transmit_vector;
    MspDmaTrigger receive_trigger, transmit_trigger;
};

static const MspUsartLayout layouts[] = {
    {0, 0x40, 0x80, VECTOR_USART0_RX, VECTOR_USART0_TX, TRIGGER_USART0_RX, TRIGGER_USART0_TX},
    {1, 0x10, 0x20, VECTOR_USART1_RX, VECTOR_USART1_TX, TRIGGER_USART1_RX, TRIGGER_USART1_TX},
};

enum { CONTROL, TX_CONTROL, RX_CONTROL, MODULATION, DIVIDER, RX_BUFFER = 6, TX_BUFFER };
enum { SWRST = 0x01, MASTER = 0x02, SYNC = 0x04, LISTEN = 0x08, CHAR = 0x10, SPB = 0x20 };
enum { PENA = 0x80, TXEPT = 0x01, URXSE = 0x08, RXERR = 0x01, OVERRUN = 0x20, FRAMING = 0x80 };
enum { BASE = 0x70, SPI_PINS = 0x0E, HOST_RX_PIN = 0x80 };

static uint8_t *registers(const MspUsart *usart) {
    return &BYTE_REGISTER(usart->mcu, BASE + 8 * usart->layout->index);
}

static uint8_t *shared(const MspUsart *usart, unsigned first_address) {
    return &BYTE_REGISTER(usart->mcu, first_address + usart->layout->index);
}

static unsigned character_bits(const MspUsart *usart) {
    uint8_t control = registers(usart)[CONTROL];
    unsigned data = control & CHAR ? 8 : 7;
    return control & SYNC ? data : 2 + data + !!(control & PENA) + !!(control & SPB);
}

static unsigned character_ticks(const MspUsart *usart) {
    const uint8_t *bytes = registers(usart);
    unsigned divider = bytes[DIVIDER] | bytes[DIVIDER + 1] << 8, bits = character_bits(usart);
    if (divider < 2) divider = 2;
    if (bytes[CONTROL] & SYNC) return bits * divider;
    unsigned modulation = bytes[MODULATION] * 0x101u & ((1u << bits) - 1);
    return bits * divider + (unsigned)__builtin_popcount(modulation);
}

static bool may_transmit(const MspUsart *usart) {
    uint8_t control = registers(usart)[CONTROL], modules = *shared(usart, ME1);
    if (control & SWRST) return false;
    if (control & SYNC) return control & MASTER && modules & usart->layout->receive_bit;
    return modules & usart->layout->transmit_bit;
}

/* A flag interrupts the CPU if it is enabled, and otherwise its rising edge triggers the DMA. */
static void raise_requests(MspUsart *usart) {
    const MspUsartLayout *layout = usart->layout;
    uint8_t flags = *shared(usart, IFG1), enabled = *shared(usart, IE1);
    bool receive = flags & ~enabled & layout->receive_bit;
    bool transmit = flags & ~enabled & layout->transmit_bit;
    if (receive && !usart->dma_receive) msp_dma_trigger(usart->mcu, layout->receive_trigger);
    if (transmit && !usart->dma_transmit) msp_dma_trigger(usart->mcu, layout->transmit_trigger);
    usart->dma_receive = receive;
    usart->dma_transmit = transmit;
    if (!(enabled & layout->receive_bit && registers(usart)[TX_CONTROL] & URXSE))
        usart->start_edge = false;
    msp_request(usart->mcu, layout->receive_vector,
                flags & enabled & layout->receive_bit || usart->start_edge);
    msp_request(usart->mcu, layout->transmit_vector, flags & enabled & layout->transmit_bit);
}

static void shift(MspUsart *usart, unsigned ticks) {
    msp_countdown_start(&usart->shifting, usart->mcu->node->now, ticks);
    event_schedule(usart->mcu->node, &usart->sent, usart->shifting.end);
}

void msp_usart_update(MspUsart *usart) {
    uint8_t *bytes = registers(usart);
    if (usart->buffer_full && !usart->shifting.left && may_transmit(usart)) {
        usart->outgoing = bytes[TX_BUFFER] & (bytes[CONTROL] & CHAR ? 0xFF : 0x7F);
        usart->buffer_full = false;
        *shared(usart, IFG1) |= usart->layout->transmit_bit;
        shift(usart, character_ticks(usart));
    }
    bool empty = !usart->buffer_full && !usart->shifting.left;
    bytes[TX_CONTROL] = (bytes[TX_CONTROL] & ~TXEPT) | empty;
    raise_requests(usart);
}

static void deliver(MspUsart *usart, uint8_t byte) {
    if (*shared(usart, IFG1) & usart->layout->receive_bit)
        registers(usart)[RX_CONTROL] |= OVERRUN | RXERR;
    registers(usart)[RX_BUFFER] = byte;
    *shared(usart, IFG1) |= usart->layout->receive_bit;
}

static void character_sent(void *context) {
    MspUsart *usart = context;
    Mcu *mcu = usart->mcu;
    uint8_t control = registers(usart)[CONTROL], reply = 0;
    bool on_bus = !usart->layout->index && (msp_port_selected(mcu, PORT3) & SPI_PINS) == SPI_PINS;
    shift(usart, 0);
    if (control & SYNC && on_bus)
        reply = mcu->wiring.spi_exchange(mcu->wiring.context, usart->outgoing);
    if (!(control & SYNC) && usart->layout->index) node_uart_send(mcu->node, usart->outgoing);
    if (control & (SYNC | LISTEN)) deliver(usart, control & LISTEN ? usart->outgoing : reply);
    msp_usart_update(usart);
}

/* The last sample of a character is half a bit out when the two rates differ by about 5 %. */
static void character_received(void *context) {
    MspUsart *usart = context;
    if (!usart->shifting.period) return;
    Time expected = usart->mcu->host_bit_time * character_bits(usart);
    if (20 * llabs(character_ticks(usart) * usart->shifting.period - expected) > expected)
        registers(usart)[RX_CONTROL] |= FRAMING | RXERR;
    else
        deliver(usart, usart->incoming);
    raise_requests(usart);
}

/* The core gives a byte at its stop bit, so start-edge detection plays it again, faster. */
void mcu_uart_receive(Mcu *mcu, uint8_t byte) {
    MspUsart *usart = &mcu->usarts[1];
    Node *node = mcu->node;
    if (registers(usart)[CONTROL] & (SWRST | SYNC | LISTEN) ||
        !(*shared(usart, ME1) & usart->layout->receive_bit) ||
        !(msp_port_selected(mcu, PORT3) & HOST_RX_PIN))
        return;
    usart->incoming = byte;
    if (registers(usart)[TX_CONTROL] & URXSE) {
        usart->start_edge = true;
        event_schedule(node, &usart->received, node->now + node->host_byte_time / 2);
        raise_requests(usart);
    } else if (usart->clocked_since <= node->now - node->host_byte_time + mcu->host_bit_time) {
        character_received(usart);
    }
}

void msp_usart_retime(MspUsart *usart) {
    const Mcu *mcu = usart->mcu;
    unsigned source = registers(usart)[TX_CONTROL] >> 4 & 3;
    Time period = source == 0 ? 0 : source == 1 ? mcu->clocks.aclk : mcu->clocks.smclk;
    if (!usart->shifting.period) usart->clocked_since = mcu->node->now;
    if (msp_countdown_retime(&usart->shifting, mcu->node->now, period))
        event_schedule(mcu->node, &usart->sent, usart->shifting.end);
}

static void hold_in_reset(MspUsart *usart) {
    const MspUsartLayout *layout = usart->layout;
    *shared(usart, IE1) &= ~(layout->receive_bit | layout->transmit_bit);
    *shared(usart, IFG1) = (*shared(usart, IFG1) & ~layout->receive_bit) | layout->transmit_bit;
    registers(usart)[RX_CONTROL] &= 0x0C;
    usart->buffer_full = false;
    shift(usart, 0);
    event_cancel(usart->mcu->node, &usart->received);
}

void msp_usart_write(MspUsart *usart, unsigned address, uint8_t value) {
    unsigned index = address & 7;
    if (index == RX_BUFFER) return;
    registers(usart)[index] = value;
    if (index == CONTROL && value & SWRST) hold_in_reset(usart);
    if (index == TX_CONTROL) msp_usart_retime(usart);
    if (index == TX_BUFFER) {
        usart->buffer_full = true;
        usart->dma_transmit = false;
        *shared(usart, IFG1) &= ~usart->layout->transmit_bit;
    }
    msp_usart_update(usart);
}

uint8_t msp_usart_read(MspUsart *usart, unsigned address) {
    if ((address & 7) == RX_BUFFER) {
        registers(usart)[RX_CONTROL] &= 0x0C;
        *shared(usart, IFG1) &= ~usart->layout->receive_bit;
        raise_requests(usart);
    }
    return registers(usart)[address & 7];
}

void msp_usart_acknowledge(MspUsart *usart, bool transmit) {
    if (transmit)
        *shared(usart, IFG1) &= ~usart->layout->transmit_bit;
    else if (!(registers(usart)[TX_CONTROL] & URXSE))
        *shared(usart, IFG1) &= ~usart->layout->receive_bit;
    raise_requests(usart);
}

void msp_usart_reset(MspUsart *usart) { msp_usart_write(usart, CONTROL, SWRST); }

void msp_usarts_create(Mcu *mcu) {
    for (unsigned i = 0; i < 2; i++) {
        MspUsart *usart = &mcu->usarts[i];
        *usart = (MspUsart){.mcu = mcu, .layout = &layouts[i]};
        event_init(mcu->node, &usart->sent, character_sent, usart);
        event_init(mcu->node, &usart->received, character_received, usart);
        mcu->cpu.computed[(BASE + 8 * i + RX_BUFFER) / 2] = true;
    }
}
