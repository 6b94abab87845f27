"""The ATmega128's peripherals against the figures and formulas of its datasheet."""

import struct

import numpy as np
import pytest

from motebench.emulator import Network
from support.mica2_programs import MICA2, cycles_between_edges, notes_of, program, run
from support.simavr import run_on_simavr

CRYSTAL = 225  # CPU cycles in one period of the 32,768 Hz crystal

# Set-up, vector, cycles between interrupts, and whether simavr 1.6 has the mode.
TIMERS = [
    ("TCCR0 = 3; TIMSK = _BV(TOIE0)", "TIMER0_OVF", 256 * 32, True),
    ("TCCR0 = _BV(WGM01) | 5; OCR0 = 9; TIMSK = _BV(OCIE0)", "TIMER0_COMP", 10 * 128, True),
    ("TCCR2 = _BV(WGM21) | 3; OCR2 = 99; TIMSK = _BV(OCIE2)", "TIMER2_COMP", 100 * 64, True),
    ("TCCR1B = 1; TIMSK = _BV(TOIE1)", "TIMER1_OVF", 65536, True),
    ("OCR1A = 999; TCCR1B = _BV(WGM12) | 2; TIMSK = _BV(OCIE1A)", "TIMER1_COMPA", 8000, True),
    ("TCCR3A = 2; TCCR3B = _BV(WGM32) | 2; ETIMSK = _BV(TOIE3)", "TIMER3_OVF", 512 * 8, True),
    ("TCCR2 = _BV(WGM20) | 2; TIMSK = _BV(TOIE2)", "TIMER2_OVF", 510 * 8, False),
    ("TCCR1B = 1; OCR1C = 5; ETIMSK = _BV(OCIE1C)", "TIMER1_COMPC", 65536, False),
    ("TCCR3B = 0x18; ICR3 = 299; TCCR3B |= 1; ETIMSK = _BV(TICIE3)", "TIMER3_CAPT", 300, False),
    ("OCR1A = 500; TCCR1A = 1; TCCR1B = 0x11; TIMSK = _BV(TOIE1)", "TIMER1_OVF", 1000, False),
    ("ASSR = _BV(AS0); TCCR0 = 2; TIMSK = _BV(TOIE0)", "TIMER0_OVF", 2048 * CRYSTAL, False),
    ("ADCSRA = 0xE8 | 5", "ADC", 13 * 32, False),
]


@pytest.mark.parametrize(("setup", "vector", "period", "on_simavr"), TIMERS)
def test_periodic_interrupts(setup, vector, period, on_simavr):
    handler = f"ISR({vector}_vect) {{ MARK(); note(0); }}"
    image = program(f"{setup}; sei(); while (note_count < 6) SLEEP(IDLE)", handler)
    _, trace = run(image)
    assert cycles_between_edges(trace)[1:] == [period] * 4
    if on_simavr:
        # simavr restarts the prescaler with the timer, and wakes without delay.
        ours = trace.edge_times_s[-1] * MICA2.clock_hz
        assert run_on_simavr(image).states[-1].cycles == pytest.approx(ours, abs=200)


def test_a_counter_read_late_has_kept_counting_and_flagged_its_overflow():
    body = """TCCR1B = 1; TCNT1 = 0; __builtin_avr_delay_cycles(1000000);
              note(TCNT1); note(TIFR & _BV(TOV1)); TIFR = _BV(TOV1); note(TIFR & _BV(TOV1))"""
    image = program(body)
    notes, _ = run(image)
    assert notes == [1000001 % 65536, 4, 0]
    with Network() as network:
        address = network.add(image, MICA2).image.symbols["notes"].address & 0xFFFF
    assert list(struct.unpack_from("<3H", run_on_simavr(image).data, address)) == notes


def test_an_asynchronous_write_takes_up_to_two_crystal_periods():
    notes, trace = run(
        program(
            "ASSR = _BV(AS0); MARK(); TCNT0 = 77; note(TCNT0);while (ASSR & 7); MARK(); note(TCNT0)"
        )
    )
    assert notes == [0, 77]
    assert CRYSTAL < cycles_between_edges(trace)[0] < 2 * CRYSTAL + 10


def test_one_instruction_runs_after_sei_and_after_reti():
    handler = """ISR(INT4_vect, ISR_NAKED) { asm("st X+, r20 \\n reti"); }
                 volatile uint8_t seen[4];"""
    body = """EIMSK = _BV(INT4); volatile uint8_t *next = seen;
              asm volatile("clr r20\\n sei\\n inc r20\\n inc r20\\n inc r20\\n cli"
                           : "+x"(next) :: "r20");
              for (uint8_t i = 0; i < 4; i++) note(seen[i])"""
    assert run(program(body, handler))[0] == [1, 2, 3, 0]


def test_the_lowest_vector_has_priority():
    handlers = "".join(f"ISR(INT{n}_vect) {{ note({n}); }}" for n in (5, 6))
    body = (
        "EICRB = 0x3C; EIMSK = 0x60; DDRE = 0x60; PORTE = 0x40; PORTE = 0x60; sei(); _delay_us(50)"
    )
    assert run(program(body, handlers))[0] == [5, 6]


@pytest.mark.parametrize(
    ("mode", "start_up", "milliamperes"),
    [
        ("IDLE", 0, 3.3433),
        ("ADC", 0, 0.9884),
        ("PWR_DOWN", 1024, 0.1158),
        ("PWR_SAVE", 1024, 0.1237),
        ("STANDBY", 6, 0.2356),
        ("EXT_STANDBY", 6, 0.2433),
    ],
)
def test_sleep_current_and_waking_on_the_trigger(mode, start_up, milliamperes):
    handler = 'ISR(INT0_vect, ISR_NAKED) { asm("sbi 0x15, 0 \\n reti"); }'
    with Network() as network:
        node = network.add(program(f"EICRA = 2; EIMSK = 1; sei(); SLEEP({mode})", handler), MICA2)
        network.run(0.125)
        node.start_trace("PC0")
        before = node.active_cycles
        node.drive("PD0", False)
        network.run(0.125)
        trace = node.take_trace()
    wake, respond, jump = 4, 4, 3
    assert (
        round((trace.edge_times_s[0] - 0.125) * MICA2.clock_hz) == start_up + wake + respond + jump
    )
    assert trace.edge_cycles[0] - before == wake + respond + jump
    _, asleep = run(program(f"sei(); SLEEP({mode})"))
    assert asleep.current_a[-1] * 1e3 == pytest.approx(milliamperes + 0.0002)


@pytest.mark.parametrize(("sense", "wakes"), [(0, True), (2, False)])
def test_int4_wakes_from_power_save_on_a_level_but_not_on_an_edge(sense, wakes):
    body = f"PORTE = 0x10; EICRB = {sense}; EIMSK = 0x10; sei(); SLEEP(PWR_SAVE)"
    with Network() as network:
        node = network.add(program(body, "ISR(INT4_vect) { EIMSK = 0; }"), MICA2)
        network.run(0.01)
        node.drive("PE4", False)
        network.run(0.01)
        assert node.ended == wakes


def test_power_save_stops_timer_1_but_not_timer_0():
    body = """ASSR = _BV(AS0); TCCR0 = 1; while (ASSR & 7); TIMSK = 1; TCCR1B = 1; sei();
              SLEEP(PWR_SAVE); note(TCNT1); MARK()"""
    notes, trace = run(program(body, "EMPTY_INTERRUPT(TIMER0_OVF_vect);"))
    assert notes[0] < 40
    assert trace.edge_times_s[0] == pytest.approx(256 / 32768, abs=400e-6)


ECHO = (
    "UBRR0L = 7; UCSR0B = 0x98; sei(); for (;;) SLEEP(IDLE)",
    "ISR(USART0_RX_vect) { UDR0 = UDR0 + 1; }",
)


def test_the_uart_echoes_at_the_baud_rate_and_ends_a_run_early():
    with Network() as network:
        node = network.add(program(*ECHO), MICA2)
        network.run(0.01)
        node.uart_write(b"HAL")
        network.run(1, until_uart=node)
        assert network.now == pytest.approx(0.01 + 20 / 57600, abs=5e-6)
        assert node.uart_read() == b"I"
        network.run(0.01)
        assert node.uart_read() == b"BM"


def test_unread_bytes_overrun_the_receiver():
    body = """UBRR0L = 7; UCSR0B = _BV(RXEN); _delay_ms(5); note(UCSR0A & _BV(DOR));
              while (UCSR0A & _BV(RXC)) note(UDR0)"""
    with Network() as network:
        node = network.add(program(body), MICA2)
        node.uart_write(bytes([1, 2, 3, 4, 5]))
        network.run(0.01)
        assert notes_of(node) == [8, 1, 2, 5]


@pytest.mark.parametrize(("mode", "received"), [("IDLE", b"x"), ("PWR_DOWN", b"")])
def test_deep_sleep_loses_the_byte_being_sent(mode, received):
    with Network() as network:
        node = network.add(program(f"UBRR0L = 7; UCSR0B = 8; UDR0 = 'x'; SLEEP({mode})"), MICA2)
        network.run(0.01)
        assert node.uart_read() == received


@pytest.mark.parametrize(
    ("start", "busy", "cycles"),
    [
        (
            "UBRR1L = 3; UCSR1A = 2; UCSR1C = 0x2E; UCSR1B = 8; MARK(); UDR1 = 0",
            "!(UCSR1A & 0x40)",
            384,
        ),
        ("SPCR = 0x52; MARK(); SPDR = 0", "!(SPSR & 0x80)", 8 * 64),
        ("MARK(); ADCSRA = 0xC6", "ADCSRA & 0x40", 25 * 64),
        ("MARK(); EECR |= 4; EECR |= 2", "EECR & 2", 62285),
        ("TWBR = 92; MARK(); TWCR = 0xA4", "!(TWCR & 0x80)", 200),
    ],
    ids=["usart1", "spi", "adc", "eeprom", "twi"],
)
def test_time_to_finish(start, busy, cycles):
    _, trace = run(program(f"{start}; while ({busy}); MARK()"))
    assert 0 < cycles_between_edges(trace)[0] - cycles < 16


def test_the_light_sensor_reads_and_draws_only_when_powered():
    sample = "ADCSRA = 0xC6; while (ADCSRA & 0x40); note(ADC);"
    body = f"ADMUX = 1; {sample} DDRE = PORTE = 0x20; {sample} ADMUX = 30; {sample}"
    notes, trace = run(program(body))
    assert notes == [0, int(0.6 * 1024), int(1.23 / 3 * 1024)]
    assert trace.current_a[-1] * 1e3 == pytest.approx(3.3433 + 0.7 + 0.0002)


def test_the_eeprom_is_loaded_and_outlasts_power():
    body = "note(eeprom_read_byte(&cell)); eeprom_write_byte(&cell, notes[0] + 1)"
    with Network() as network:
        node = network.add(program(body, "uint8_t EEMEM cell = 41;"), MICA2)
        for expected in (41, 42):
            node.set_power(True)
            network.run(0.1)
            assert notes_of(node) == [expected]
            node.set_power(False)


def test_the_serial_flash_keeps_a_page_and_draws_while_it_programs():
    driver = """
        static uint8_t shift(uint8_t byte) {
            for (uint8_t i = 0; i < 8; i++) {
                PORTD = byte & 0x80 ? 8 : 0; PORTD |= 0x20; byte = byte << 1 | (PIND >> 2 & 1);
            }
            return byte;
        }
        static void command(const char *bytes, uint8_t count) {
            PORTA = 15; DDRA = 8; DDRD = 0x28; PORTA = 7;
            while (count--) shift(*bytes++);
        }"""
    body = r"""command("\x87\0\0\5hi", 6); command("\x86\0\6\0", 4);
               command("\xD7", 1); note(shift(0)); PORTD = 0; while (!(PIND & 4)); note(shift(0));
               command("\xD2\0\6\4....", 8); for (uint8_t i = 0; i < 3; i++) note(shift(0));
               PORTA = 15"""
    with Network() as network:
        node = network.add(program(body, driver), MICA2)
        network.run(0.1)
        assert notes_of(node) == [0x1C, 0x9C, 0xFF, *b"hi"]
        assert node.energy_j["flash"] == pytest.approx(3 * 15e-3 * 20e-3, rel=0.01)


@pytest.mark.parametrize(("feed", "resets"), [("", True), ("wdt_reset()", False)])
def test_the_watchdog_resets_unless_it_is_fed(feed, resets):
    body = f"if (MCUCSR & _BV(WDRF)) MARK(); else {{ wdt_enable(WDTO_30MS); for (;;) {feed}; }}"
    _, trace = run(program(body), 0.1)
    assert list(trace.edge_times_s) == pytest.approx([0.0296] * resets, abs=3e-4)


def test_a_boot_loader_writes_code_that_then_runs_on_that_node_alone():
    loader = """#include <avr/boot.h>
        uint16_t TOS_NODE_ID = 9;
        __attribute__((section(".bootloader"), noinline)) void install(void) {
            boot_page_erase(0x8000); boot_spm_busy_wait();
            boot_page_fill(0x8000, 0xE28A); boot_page_fill(0x8002, 0x9508);  /* ldi r24, 42; ret */
            boot_page_write(0x8000); boot_spm_busy_wait(); boot_rww_enable();
        }"""
    body = "if (TOS_NODE_ID) { install(); note(((uint8_t (*)(void))0x4000)()); }"
    image = program(body, loader, "-Wl,--section-start=.bootloader=0x1E000")
    with Network() as network:
        plain, rewritten = (network.add(image, MICA2, node_id) for node_id in (0, 1))
        network.run(0.1)
        assert notes_of(rewritten) == [42]
        assert plain.read_memory(0x8000, 2) == b"\xff\xff"


def test_the_trace_integrates_to_the_energy_of_the_devices():
    body = "DDRA = 7; PORTA = 4; _delay_ms(10); PORTA = 7; sei(); SLEEP(PWR_SAVE)"
    with Network() as network:
        node = network.add(program(body), MICA2)
        node.start_trace("PC0")
        network.run(0.1)
        trace, energy_j = node.take_trace(), node.energy_j
        assert list(node.take_trace().times_s) == [0.1]
    charge_c = np.diff([*trace.times_s, 0.1]) @ trace.current_a
    assert 3 * charge_c == pytest.approx(sum(energy_j.values()), rel=1e-9)
    assert energy_j["leds"] == pytest.approx(3 * 2 * 2.2e-3 * 0.01, rel=1e-3)
