"""The MSP430F1611's peripherals, against the user's guide."""

import pytest
from pytest import approx

from motebench.boards import load_board
from motebench.emulator import EmulationError, Network
from support.msp430.running import CRYSTAL_HZ, FAST_HZ, RESET_HZ, add, outcome, program, run

TICK = 1 / CRYSTAL_HZ
REST_MA = 0.0015 + 0.008 + 0.00002  # the board, its flash and its radio


def test_dco_ranges_taps_and_modulation_set_the_speed():
    settings = {(4, 0x60): 750e3, (7, 0x60): 3.2e6, (7, 0x80): 3.584e6, (7, 0x70): 3.381e6}
    body = "".join(f"BCSCTL1 = {r}; DCOCTL = {d}; MARK(); MARK();" for r, d in settings)
    trace = run(body + "BCSCTL2 = DIVM_2; MARK(); MARK();").trace
    cycles, times = trace.edge_cycles, trace.edge_times_s
    rates = (cycles[1::2] - cycles[::2]) / (times[1::2] - times[::2])
    assert list(rates) == approx([*settings.values(), 3.381e6 / 4], rel=1e-3)


@pytest.mark.parametrize("line", ["crystal_hz = 2", "dco_range_hz = [0, 0, 0, 0, 0, 0, 0, 0]"])
def test_impossible_clock_in_an_override_is_refused(tmp_path, line):
    (tmp_path / "board.toml").write_text(f"[mcu]\n{line}")
    with pytest.raises(EmulationError, match=f"mcu.{line.split()[0]} .* must be from"):
        run("", board=load_board("telosb", tmp_path / "board.toml"))


@pytest.mark.parametrize("count", [600, 951, 952, 953, 1024])
def test_calibration_that_waits_for_an_exact_count_ends(count):
    result = run(f"""
        BCSCTL1 = 0x84 | DIVA_3;
        TACCTL2 = CCIS_1 | CM_1 | CAP;
        TACTL = TASSEL_2 | MC_2;
        for (uint16_t last = 0;; last = TACCR2) {{
            TACCTL2 &= ~CCIFG;
            while (!(TACCTL2 & CCIFG)) continue;
            uint16_t counted = TACCR2 - last;
            if (counted == {count}) break;
            if (counted < {count} && ++DCOCTL == 0) BCSCTL1++;
            if (counted > {count} && DCOCTL-- == 0) BCSCTL1--;
        }}
        MARK(); MARK();""")
    assert 5 / result.intervals[0] == approx(count * CRYSTAL_HZ / 8, rel=0.006)


@pytest.mark.parametrize(
    ("setup", "expected_ma"),
    [
        ("for (;;) continue;", 0.5 * RESET_HZ / 1e6),
        ("fast_clock(); for (;;) continue;", 0.5 * FAST_HZ / 1e6),
        ("fast_clock(); SLEEP(LPM0);", 0.017 + 0.058 * FAST_HZ / 1e6),
        ("SLEEP(LPM2);", 0.017),
        ("SLEEP(LPM3);", 0.0026),
        ("SLEEP(LPM4);", 0.0002),
    ],
)
def test_current_follows_clock_and_mode(setup, expected_ma):
    result = run(setup)
    assert result.current_ma(0.5) == approx(expected_ma + REST_MA, rel=1e-4)
    assert not result.ended


@pytest.mark.parametrize(("mode", "wake_s"), [("LPM0", 0), ("LPM3", 6e-6), ("LPM4", 6e-6)])
def test_falling_edge_wakes_the_chip(mode, wake_s):
    handler = "HANDLER(on_port2) { MARK(); put(P2IFG & BIT7); P2IFG = 0; }"
    with Network() as network:
        node = add(network, program(f"P2IES = P2IE = BIT7; SLEEP({mode});", handler))
        for level in (True, False, True):
            network.run(0.01)
            node.drive("P2.7", level)
        network.run(0.01)
        result = outcome(node)
        assert node.active_cycles < node.cycles / 4
        assert node.cycles == approx(0.04 * RESET_HZ, abs=12)
    assert result.values == [0x80]
    entry_cycles = (result.marks[0] - 0.02 - wake_s) * RESET_HZ
    assert entry_cycles in [approx(6 + 3 * pushes, abs=0.01) for pushes in range(6)]


def test_instruction_after_eint_runs_and_higher_vector_goes_first():
    handlers = """
        HANDLER(on_port1) { put(P5OUT); P1IFG = 0; }
        HANDLER(on_timer_b0) { put(0xB0); }"""
    body = """
        P1IE = P1IFG = 1; TBCCTL0 = CCIE | CCIFG;
        __asm__ volatile("eint\\n mov.b #1, &0x31\\n mov.b #2, &0x31");"""
    assert run(body, handlers).values == [0xB0, 1]


@pytest.mark.parametrize(
    ("setup", "period_s"),
    [
        ("TACCR0 = 99; TACTL = TASSEL_1 | MC_1 | TAIE;", 100 * TICK),
        ("TACCR0 = 99; TACTL = TASSEL_1 | MC_3 | ID_2 | TAIE;", 4 * 198 * TICK),
        ("TACTL = TASSEL_2 | MC_2 | TAIE;", 65536 / RESET_HZ),
        ("BCSCTL2 = DIVS_1; TACTL = TASSEL_2 | MC_2 | TAIE;", 2 * 65536 / RESET_HZ),
        ("BCSCTL1 |= DIVA_1; TBCTL = TBSSEL_1 | MC_2 | CNTL_3 | TBIE;", 2 * 256 * TICK),
        ("TBCCR0 = 999; TBCCR5 = 7; TBCCTL5 = CCIE; TBCTL = TBSSEL_1 | MC_1;", 1000 * TICK),
        ("IE1 = WDTIE; WDTCTL = WDT_ADLY_16;", 512 * TICK),
    ],
)
def test_timer_period(setup, period_s):
    handlers = """
        HANDLER(on_timer_a1) { MARK(); (void)TAIV; }
        HANDLER(on_timer_b1) { MARK(); (void)TBIV; }
        HANDLER(on_watchdog) { MARK(); }"""
    assert run(setup + "SLEEP(LPM0);", handlers).intervals[:3] == approx([period_s] * 3, rel=1e-5)


def test_timer_on_smclk_stands_still_in_lpm3():
    body = "TACTL = TASSEL_2 | MC_2; TBCCR0 = 1000; TBCCTL0 = CCIE; TBCTL = TBSSEL_1 | MC_2;"
    handler = "HANDLER(on_timer_b0) { put(TAR); put(TBR); }"
    fast, slow = run(body + "SLEEP(LPM3);", handler).values
    assert fast < 60
    assert slow in (1001, 1002)


def test_vector_word_gives_and_clears_flags_by_priority():
    body = "TACCTL2 = TACCTL1 = CCIE | CCIFG; TACTL = TAIE | TAIFG;" + "put(TAIV);" * 4
    assert run(body).values == [2, 4, 10, 0]


def test_pin_edge_is_captured():
    body = "P4SEL = BIT3; TBCCTL3 = CM_1 | CAP | CCIE; TBCTL = TBSSEL_1 | MC_2; MARK();"
    handler = "HANDLER(on_timer_b1) { put(TBIV); put(TBCCR3); }"
    with Network() as network:
        node = add(network, program(body + "SLEEP(LPM3);", handler))
        for level in (True, False):
            network.run(0.25)
            node.drive("P4.3", level)
        network.run(0.01)
        result = outcome(node)
    assert result.values == [6, approx((0.25 - result.marks[0]) / TICK, abs=1.5)]


@pytest.mark.parametrize(
    ("statement", "delay_s"), [("WDTCTL = WDT_ARST_250;", 0.25), ("WDTCTL = 0;", 0)]
)
def test_watchdog_resets_the_chip(statement, delay_s):
    result = run(f"MARK(); if (!(IFG1 & WDTIFG)) {{ {statement} for (;;) continue; }} put(7);")
    assert result.intervals[0] == approx(delay_s, abs=3e-5)
    assert result.values == [7]


def test_multiplier_in_all_four_modes():
    show = "put(RESLO); put(RESHI); put(SUMEXT);"
    steps = [("MPY", 0xFFFF, 0xFFFF), ("MAC", 0x8000, 8), ("MPYS", -3, 1000), ("MACS", 100, 100)]
    values = run("".join(f"{mode} = {a}; OP2 = {b}; {show}" for mode, a, b in steps)).values
    assert values == [1, 0xFFFE, 0, 1, 2, 1, 65536 - 3000, 0xFFFF, 0xFFFF, 7000, 0, 0]


UART = """fast_clock(); P3SEL = 0xC0; U1CTL = CHAR | SWRST; U1TCTL = SSEL1; U1BR0 = 35;
    ME2 = UTXE1 | URXE1; U1CTL = CHAR;"""
ECHO = """HANDLER(on_uart1_rx) {
    U1TXBUF = U1RXBUF + 1;
}"""


def converse(body, before):
    with Network() as network:
        node = add(network, program(body, before))
        network.run(0.02)
        node.uart_write(b"HAL")
        network.run(0.02)
        return outcome(node)


@pytest.mark.parametrize(
    ("change", "reply"),
    [("", b"IBM"), ("U1BR0 = 39;", b""), ("P3SEL = 0;", b""), ("SLEEP(LPM3);", b"")],
)
def test_uart_hears_only_when_set_up_and_clocked(change, reply):
    assert converse(f"{UART} IE2 = URXIE1; {change} SLEEP(LPM0);", ECHO).uart == reply


def test_uart_character_time_includes_modulation():
    send = "MARK(); U1TXBUF = 'a'; U1TXBUF = 'b'; while (!(U1TCTL & TXEPT)) continue; MARK();"
    result = run(f"{UART} U1TCTL = SSEL0; U1BR0 = 3; U1MCTL = 0x4A; {send}")
    assert result.uart == b"ab"
    assert result.intervals == approx([2 * (30 + 4) * TICK], abs=6e-6)


def test_start_edge_wakes_the_uart_from_lpm3():
    handler = """HANDLER(on_uart1_rx) {
        U1TCTL &= ~URXSE; U1TCTL |= URXSE;
        while (!(IFG2 & URXIFG1)) continue;
        put(U1RXBUF);
    }"""
    result = converse(f"{UART} U1TCTL |= URXSE; IE2 = URXIE1; SLEEP(LPM3);", handler)
    assert bytes(result.values) == b"HAL"


def test_unread_bytes_overrun():
    result = converse(f"{UART} wait_ticks(1000); put(U1RCTL & OE); put(U1RXBUF);", "")
    assert result.values == [0x20, ord("L")]


def test_dma_fills_a_ring_from_the_uart():
    body = f"""{UART} static volatile uint8_t ring[2];
        DMACTL0 = DMA0TSEL_9; DMA0SA = (uint16_t)&U1RXBUF; DMA0DA = (uint16_t)ring; DMA0SZ = 2;
        DMA0CTL = DMADT_4 | DMADSTINCR_3 | DMASBDB | DMAEN;
        wait_ticks(1000); put(ring[0]); put(ring[1]); put(DMA0SZ);"""
    assert converse(body, "").values == [ord("L"), ord("A"), 1]


def test_dma_block_halts_the_cpu_and_interrupts():
    body = """static const uint16_t words[50] = {5, 6, [49] = 9};
        DMA1SA = (uint16_t)words; DMA1DA = (uint16_t)results; DMA1SZ = result_count = 50;
        DMA1CTL = DMADT_1 | DMASRCINCR_3 | DMADSTINCR_3 | DMAEN | DMAIE;
        MARK(); DMA1CTL |= DMAREQ; MARK(); SLEEP(LPM0);"""
    result = run(body, "HANDLER(on_dma) { put(DMA1CTL & (DMAEN | DMAIFG)); DMA1CTL = 0; }")
    assert result.values == [5, 6, *[0] * 47, 9, 0x08]
    assert result.intervals[0] * RESET_HZ == approx(5 + 4 + 2 * 50)


def test_adc_conversion_takes_its_time_and_current():
    body = """ADC12CTL0 = ADC12ON | REFON | SHT0_2; ADC12CTL1 = SHP | ADC12SSEL_1;
        ADC12MCTL0 = SREF_1 | INCH_4; ADC12IE = 1;
        MARK(); wait_ticks(600); MARK(); ADC12CTL0 |= ENC | ADC12SC; SLEEP(LPM3);"""
    result = run(body, "HANDLER(on_adc) { MARK(); put(ADC12IV); put(ADC12MEM0); put(ADC12IFG); }")
    assert result.values == [6, approx(4095 * 0.05 / 1.5, abs=1), 0]
    assert result.intervals[1] == approx((16 + 13) * TICK, abs=4e-5)
    assert result.currents_ma == approx([0.375 + 0.5 + REST_MA, 0.0026 + 1.3 + REST_MA])


def test_adc_reads_high_until_its_reference_has_settled():
    convert = "ADC12CTL0 |= ENC | ADC12SC; while (ADC12CTL1 & ADC12BUSY) continue; put(ADC12MEM0);"
    setup = "ADC12CTL0 = ADC12ON | REFON | REF2_5V; ADC12CTL1 = SHP; ADC12MCTL0 = SREF_1 | INCH_11;"
    early, late = run(f"{setup} wait_ticks(100); {convert} wait_ticks(500); {convert}").values
    assert early > 1.1 * late
    assert late == approx(4095 * 1.5 / 2.5, abs=1)


def test_adc_converts_for_a_day_with_nobody_reading():
    body = """ADC12CTL0 = ADC12ON | MSC; ADC12CTL1 = SHP | CONSEQ_3;
        ADC12MCTL0 = INCH_4; ADC12MCTL1 = INCH_5 | EOS; ADC12CTL0 |= ENC | ADC12SC;
        P2IES = P2IE = BIT7; SLEEP(LPM3);"""
    handler = "HANDLER(on_port2) { P2IFG = 0; put(ADC12IFG); put(ADC12MEM0); put(ADC12MEM1); }"
    with Network() as network:
        node = add(network, program(body, handler))
        network.run(86400)
        node.drive("P2.7", False)
        network.run(0.001)
        result = outcome(node)
    assert result.values == [3, round(4095 * 0.05 / 3), round(4095 * 0.08 / 3)]
    assert result.energy_j["adc"] == approx(86400 * 3 * 0.8e-3)


def test_timer_output_paces_the_adc():
    body = """ADC12CTL0 = ADC12ON; ADC12CTL1 = SHP | SHS_1 | CONSEQ_2; ADC12IE = 1;
        ADC12CTL0 |= ENC; TACCR0 = 299; TACCR1 = 9; TACCTL1 = OUTMOD_3; TACTL = TASSEL_1 | MC_1;
        SLEEP(LPM3);"""
    result = run(body, "HANDLER(on_adc) { MARK(); (void)ADC12MEM0; }")
    assert result.intervals[:3] == approx([300 * TICK] * 3)


def test_power_cycle_restarts_the_program():
    with Network() as network:
        node = add(network, program("put(TAR); TACTL = TASSEL_1 | MC_2; SLEEP(LPM3);"))
        network.run(0.1)
        node.set_power(False)
        energy, cycles = node.energy_j, node.cycles
        network.run(1)
        assert (node.energy_j, node.cycles) == (energy, cycles)
        node.set_power(True)
        network.run(0.1)
        assert outcome(node).values == [0]
        assert node.cycles == approx(2 * cycles, abs=2)
