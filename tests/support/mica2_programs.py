"""Small C programs for the emulated Mica2, and ways to look at what they did."""

import itertools
import struct

from motebench.boards import load_board
from motebench.emulator import Network
from support.simavr import avr_program

MICA2 = load_board("mica2")
CLOCK_HZ = 7372800

PRELUDE = """
#define F_CPU 7372800
#include <avr/eeprom.h>
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#include <avr/wdt.h>
#include <util/delay.h>
volatile uint16_t notes[64], note_count;
static inline void note(uint16_t value) { notes[note_count++] = value; }
#define MARK() (PORTC ^= 1)
#define SLEEP(mode) do { set_sleep_mode(SLEEP_MODE_##mode); sleep_mode(); } while (0)
"""

# A driver after the CC1000 datasheet, at 914.998 MHz and 19,200 bit/s.
RADIO = """
uint16_t TOS_NODE_ID = 0xFFFF;
static void shift_out(uint8_t byte) {
    for (uint8_t mask = 0x80; mask; mask >>= 1) {
        if (byte & mask) PORTD |= 0x80; else PORTD &= ~0x80;
        PORTD &= ~0x40;
        PORTD |= 0x40;
    }
}
static void address(uint8_t byte) {
    PORTD |= 0xD0; DDRD |= 0xD0; PORTD &= ~0x10; shift_out(byte); PORTD |= 0x10;
}
static void set(uint8_t reg, uint8_t value) { address(reg << 1 | 1); shift_out(value); }
static inline uint8_t get(uint8_t reg) {
    uint8_t value = 0;
    address(reg << 1);
    DDRD &= ~0x80;
    for (uint8_t i = 0; i < 8; i++) {
        PORTD &= ~0x40; value = value << 1 | PIND >> 7; PORTD |= 0x40;
    }
    return value;
}
static void radio_on(uint8_t channel) {
    set(0, 0x3A); set(0, 0x3B);
    set(1, 0x7C - channel); set(2, 0); set(3, 0);
    set(4, 0x7B - channel); set(5, 0xF9); set(6, 0xAE);
    set(7, 0x02); set(8, 0x38); set(0x0C, 0x40); set(0x11, 0x55);
    _delay_ms(2);
    SPCR = _BV(SPE);
}
static uint8_t exchange(uint8_t byte) { SPDR = byte; while (!(SPSR & _BV(SPIF))); return SPDR; }
static inline void send(uint8_t power, uint8_t length) {
    set(0x0B, 0); set(0, 0xE1); exchange(0); exchange(0); SPDR = 0xAA; set(0x0B, power);
    while (!(SPSR & _BV(SPIF)));
    for (uint8_t i = 0; i < 4; i++) exchange(0xAA);
    exchange(0x33); exchange(0xCC); exchange(TOS_NODE_ID);
    for (uint8_t i = 1; i < length; i++) exchange(7 * i);
    exchange(0);
    set(0, 0x3B);
}
static inline uint16_t rssi(void) {
    ADCSRA = _BV(ADEN) | _BV(ADSC) | 6;
    while (ADCSRA & _BV(ADSC));
    return ADC;
}
/* Copies each frame of this length to the UART, at whatever bit offset it comes. */
static inline void listen(uint8_t length) {
    UBRR0L = 7; UCSR0B = _BV(TXEN); set(0, 0x11);
    for (uint32_t window = 0;;) {
        window = window << 8 | (uint8_t)~exchange(0);
        for (uint8_t shift = 0; shift < 8; shift++) {
            if ((window >> shift & 0xFFFFFF) != 0xAA33CC) continue;
            for (uint8_t i = 0; i < length; i++) {
                window = window << 8 | (uint8_t)~exchange(0);
                UDR0 = (uint16_t)window >> shift;
            }
            window = 0;
        }
    }
}
"""


def program(body, extra="", *flags):
    """`body` runs with the marker pin as an output, and the program then ends."""
    main = f"int main(void) {{ DDRC = 1; {body}; cli(); SLEEP(IDLE); }}"
    return avr_program(PRELUDE + extra + main, *flags)


def notes_of(node):
    (count,) = struct.unpack("<H", node.read_memory("note_count", 2))
    return list(struct.unpack(f"<{count}H", node.read_memory("notes", 2 * count)))


def run(image, seconds=1.0, board=MICA2):
    """The notes, and the trace with the marker's edges."""
    with Network() as network:
        node = network.add(image, board)
        node.start_trace("PC0")
        network.run(seconds)
        return notes_of(node), node.take_trace()


def cycles_between_edges(trace):
    times = [round(time * CLOCK_HZ) for time in trace.edge_times_s]
    return [after - before for before, after in itertools.pairwise(times)]
