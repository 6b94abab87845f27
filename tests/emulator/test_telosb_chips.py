"""The TelosB's sensor, serial number, flash and LEDs."""

import pytest
from pytest import approx

from motebench.boards import load_board
from support.msp430.running import RESET_HZ, run

SHT11 = """
static void data(int level) { P1DIR = BIT7 | BIT6 | (level ? 0 : BIT5); }
static int pulse(void) { P1OUT |= BIT6; int bit = P1IN >> 5 & 1; P1OUT &= ~BIT6; return bit; }
static uint8_t shift(uint8_t byte, int acknowledge) {
    for (int i = 0; i < 8; i++) { data(byte & 0x80); byte = byte << 1 | pulse(); }
    data(!acknowledge);
    if (pulse() && acknowledge >= 0) byte = acknowledge ? byte : ~byte;
    data(1);
    return byte;
}
static void command(uint8_t byte) {
    P1OUT |= BIT6; data(0); P1OUT &= ~BIT6; P1OUT |= BIT6; data(1); P1OUT &= ~BIT6;
    if (shift(byte, 0) != byte) put(0xBAD);
}
static void measure(uint8_t quantity) {
    command(quantity);
    MARK(); while (P1IN & BIT5) continue; MARK();
    for (int i = 0; i < 3; i++) put(shift(0xFF, 1));
}"""
POWER_SHT11 = "data(1); P1OUT = BIT7; wait_ticks(400);"


def sht11_crc(data, start=0):
    """Sensirion's note on the CRC: x^8 + x^5 + x^4 + 1, highest bit first, sent reversed."""
    crc = int(f"{start:08b}"[::-1], 2)
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = (crc << 1 ^ (0x131 if crc & 0x80 else 0)) & 0xFF
    return int(f"{crc:08b}"[::-1], 2)


@pytest.mark.parametrize(
    ("status", "times_s", "scales"), [(0, [0.210, 0.055], (1, 1)), (1, [0.055, 0.011], (4, 16))]
)
def test_sht11_measures_the_environment(tmp_path, status, times_s, scales):
    override = tmp_path / "board.toml"
    override.write_text("[environment]\ntemperature_c = 31.4\nhumidity_percent = 70")
    body = f"{POWER_SHT11} command(6); shift({status}, 0); measure(3); measure(5);"
    result = run(body, SHT11, board=load_board("telosb", override))
    temperature, humidity = result.values[:3], result.values[3:]
    assert temperature[2] == sht11_crc([3, *temperature[:2]], status)
    assert humidity[2] == sht11_crc([5, *humidity[:2]], status)
    assert -39.6 + 0.01 * scales[0] * int.from_bytes(temperature[:2]) == approx(31.4, abs=0.04)
    raw = scales[1] * int.from_bytes(humidity[:2])
    percent = -4 + 0.0405 * raw - 2.8e-6 * raw**2 + (31.4 - 25) * (0.01 + 8e-5 * raw)
    assert percent == approx(70, abs=0.5)
    assert result.intervals[::2] == approx(times_s, abs=2e-4)
    assert result.energy_j["sensors"] == approx(3 * 0.55e-3 * sum(times_s), rel=0.01)


def test_sht11_status_reads_back_and_reset_clears_it():
    read = "command(7); put(shift(0xFF, 1)); shift(0xFF, 0);"
    body = f"{POWER_SHT11} command(6); shift(3, 0); {read} command(0x1E); {read}"
    assert run(body, SHT11).values == [3, 0]


def test_unpowered_sht11_does_not_answer():
    assert run("data(1); command(3);", SHT11).values == [0xBAD]


def test_serial_number_has_family_and_crc():
    one_wire = """
        static void wait(uint16_t microseconds) {
            TACTL = TASSEL_2 | MC_2 | ID_2 | TACLR;
            while (TAR < microseconds) continue;
        }
        static uint8_t exchange(uint8_t byte) {
            for (int i = 0; i < 8; i++) {
                P2DIR |= BIT4; wait(byte & 1 ? 1 : 60); P2DIR &= ~BIT4;
                byte = byte >> 1 | (P2IN & BIT4) << 3;
                wait(60);
            }
            return byte;
        }"""
    body = """fast_clock(); P2DIR |= BIT4; wait(480); P2DIR &= ~BIT4;
        wait(70); put(P2IN & BIT4); wait(410); put(P2IN & BIT4);
        exchange(0x33); for (int i = 0; i < 8; i++) put(exchange(0xFF));"""
    presence, released, *rom = run(body, one_wire).values
    assert (presence, released, rom[:7]) == (0, 0x10, [1, 1, 0, 0, 0, 0, 0])
    assert rom[7] == sht11_crc(int(f"{byte:08b}"[::-1], 2) for byte in rom[:7])


def test_flash_programs_erases_and_holds_contikis_node_id():
    wait = "MARK(); while (FLASH(0, 5, 0) & 1) continue; MARK();"
    read = "FLASH(2, 3, 1, 0, 0);"
    result = run(
        f"""fast_clock(); spi_start(); FLASH(1, 0xAB, 0, 0, 0); FLASH(4, 3, 0, 0, 0);
        FLASH(0, 2, 1, 0, 0, 0x11); {read}
        FLASH(0, 6); FLASH(0, 2, 1, 0, 0, 0x42); {wait} {read}
        FLASH(0, 6); FLASH(0, 0xD8, 1, 0, 0); {wait} {read}""",
        seconds=1.1,
    )
    node_id = [~byte & 0xFF for byte in (0xAD, 0xDE, 0, 1)]
    assert result.values == [0x13, *node_id, 0xFF, 0xFF, 0x42, 0xFF, 0xFF, 0xFF]
    assert result.intervals[::2] == approx([1.4e-3, 1], abs=5e-5)


def test_flash_sleeps_on_a_command_sent_by_hand():
    body = """P4OUT = BIT7; P4DIR = BIT7 | BIT4; P3DIR = BIT1 | BIT3;
        for (uint8_t bit = 0x80; bit; bit >>= 1) { P3OUT = 0xB9 & bit ? BIT1 : 0; P3OUT |= BIT3; }
        P4OUT |= BIT4; SLEEP(LPM3);"""
    assert run(body).current_ma(0.5) == approx(0.0051, abs=5e-5)


def test_leds_light_when_their_pins_are_low():
    result = run("P5OUT = BIT5; P5DIR = 0x70; MARK(); wait_ticks(9); MARK();")
    assert result.currents_ma == approx([2.8 + 2.0 + 0.5 * RESET_HZ / 1e6], abs=0.01)
