/* The two USARTs. The first leads to the host. */
#include "avr/avr.h"

#include <string.h>

typedef struct UartLayout {
    uint8_t status, control, format, rate_low, rate_high, data, first_vector;
} Layout;

static const Layout LAYOUTS[2] = {
    {UCSR0A, UCSR0B, UCSR0C, UBRR0L, UBRR0H, UDR0, VECTOR_USART0_RX},
    {UCSR1A, UCSR1B, UCSR1C, UBRR1L, UBRR1H, UDR1, VECTOR_USART1_RX},
};

/* Each enable bit has the place of its flag. */
static void change_status(Uart *uart, uint8_t set, uint8_t clear) {
    static const uint8_t FLAGS[3] = {RXC, UDRE, TXC};
    Avr *avr = uart->avr;
    uint8_t *status = &avr->data[uart->layout->status];
    *status = (*status & ~clear) | set;
    for (unsigned i = 0; i < 3; i++)
        avr_request(avr, uart->layout->first_vector + i,
                    *status & avr->data[uart->layout->control] & FLAGS[i]);
}

static Time frame_time(const Uart *uart) {
    const uint8_t *data = uart->avr->data;
    const Layout *layout = uart->layout;
    unsigned format = data[layout->format];
    unsigned data_bits = data[layout->control] & UCSZ2 ? 9 : 5 + (format >> 1 & 3);
    unsigned bits = 2 + data_bits + !!(format & UPM1) + !!(format & USBS);
    unsigned divisor = ((data[layout->rate_high] & 15) << 8 | data[layout->rate_low]) + 1;
    unsigned samples = format & UMSEL ? 2 : data[layout->status] & U2X ? 8 : 16;
    return uart->avr->period * bits * divisor * samples;
}

static void start_frame(Uart *uart) {
    Node *node = uart->avr->node;
    uart->shifting = uart->waiting;
    uart->broken = !clock_runs(&uart->avr->io_clock);
    event_schedule(node, &uart->sent, node->now + frame_time(uart));
    change_status(uart, UDRE, 0);
}

static void frame_sent(void *context) {
    Uart *uart = context;
    if (uart->layout == LAYOUTS && !uart->broken) node_uart_send(uart->avr->node, uart->shifting);
    if (uart->avr->data[uart->layout->status] & UDRE)
        change_status(uart, TXC, 0);
    else
        start_frame(uart);
}

static void transmit(Uart *uart, uint8_t byte) {
    const uint8_t *data = uart->avr->data;
    if (!(data[uart->layout->control] & TXEN) || !(data[uart->layout->status] & UDRE)) return;
    uart->waiting = byte;
    if (uart->sent.at == NEVER)
        start_frame(uart);
    else
        change_status(uart, 0, UDRE);
}

void uart_write(Avr *avr, unsigned address, uint8_t value) {
    Uart *uart = &avr->uarts[address > UDR0];
    if (address == uart->layout->data) {
        transmit(uart, value);
    } else if (address == uart->layout->status) {
        change_status(uart, value & (U2X | MPCM), (value & TXC) | U2X | MPCM);
    } else {
        avr->data[address] = value;
        if (!(value & RXEN)) uart->received_count = 0;
        change_status(uart, 0, value & RXEN ? 0 : RXC | DOR);
    }
}

uint8_t uart_data_read(Avr *avr, unsigned address) {
    Uart *uart = &avr->uarts[address > UDR0];
    uint8_t byte = uart->received[0];
    if (uart->received_count && --uart->received_count)
        memmove(uart->received, uart->received + 1, uart->received_count);
    change_status(uart, 0, uart->received_count ? DOR : RXC | DOR);
    return byte;
}

/* Two bytes wait in the buffer and a third in the shift register, where the next overruns it. */
void avr_uart_receive(Avr *avr, unsigned number, uint8_t byte) {
    Uart *uart = &avr->uarts[number];
    if (!(avr->data[uart->layout->control] & RXEN) || !clock_runs(&avr->io_clock)) return;
    bool overrun = uart->received_count == sizeof uart->received;
    uart->received_count += !overrun;
    uart->received[uart->received_count - 1] = byte;
    change_status(uart, overrun ? RXC | DOR : RXC, 0);
}

void uart_acknowledge_sent(Uart *uart) { change_status(uart, 0, TXC); }
void uarts_stop_clock(Avr *avr) { avr->uarts[0].broken = avr->uarts[1].broken = true; }

void uarts_reset(Avr *avr) {
    for (unsigned i = 0; i < 2; i++) {
        event_cancel(avr->node, &avr->uarts[i].sent);
        avr->uarts[i].received_count = 0;
        avr->data[LAYOUTS[i].status] = UDRE;
        avr->data[LAYOUTS[i].format] = 0x06;
    }
}

void uarts_create(Avr *avr) {
    for (unsigned i = 0; i < 2; i++) {
        avr->uarts[i] = (Uart){.avr = avr, .layout = &LAYOUTS[i]};
        event_init(avr->node, &avr->uarts[i].sent, frame_sent, &avr->uarts[i]);
    }
}
