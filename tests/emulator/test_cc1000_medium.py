"""The CC1000 and the medium, through a small driver on the emulated processor."""

import math
import random

import numpy as np
import pytest

from motebench.emulator import MAX_NODES, EmulationError, Medium, Network
from motebench.errors import MotebenchError
from support.mica2_programs import MICA2, RADIO, cycles_between_edges, notes_of, program, run

LENGTH = 20
BYTE_S = 8 / 19200


def frame(node_id):
    return bytes([node_id, *(7 * i for i in range(1, LENGTH))])


def sender(count=1, power=0x80, channel=0):
    loop = f"for (uint8_t i = 0; i < {count}; i++) {{ send({power}, {LENGTH}); _delay_ms(3); }}"
    return program(f"radio_on({channel}); _delay_ms(2); {loop}", RADIO)


def listener():
    return program(f"radio_on(0); listen({LENGTH})", RADIO)


def heard(senders, losses_db, seconds=0.05, starts_s=None):
    medium = Medium.from_links(len(senders) + 1, {(0, i): x for i, x in enumerate(losses_db, 1)})
    with Network(1, medium) as network:
        receiver = network.add(listener(), MICA2)
        for node_id, image in enumerate(senders, 1):
            network.add(image, MICA2, node_id, starts_s[node_id - 1] if starts_s else 0)
        network.run(seconds)
        return receiver.uart_read()


@pytest.mark.parametrize("bits", range(8))
def test_a_frame_arrives_at_any_bit_offset(bits):
    assert heard([sender()], [60], starts_s=[bits / 19200]) == frame(1)


def test_another_channel_is_not_heard():
    assert heard([sender(channel=1)], [60]) == b""


def test_the_stronger_of_two_senders_captures_the_receiver_and_equals_collide():
    starts_s = [0, 1.3 * BYTE_S]
    assert heard([sender()] * 2, [60, 80], starts_s=starts_s) == frame(1)
    assert heard([sender()] * 2, [80, 60], starts_s=starts_s) == frame(2)
    assert heard([sender()] * 2, [60, 60], starts_s=starts_s) not in (frame(1), frame(2))


def test_bit_errors_follow_the_formula_for_fsk():
    snr_db = 7
    data = heard([sender(200)], [105 - snr_db], seconds=3.5)
    errors = int.from_bytes(data) ^ int.from_bytes(frame(1) * (len(data) // LENGTH))
    expected = math.exp(-(10 ** (snr_db / 10)) / 2 * 30000 / 19200) / 2
    assert errors.bit_count() / (8 * len(data)) == pytest.approx(expected, rel=0.2)


def rssi_dbm(medium, power=0x80, gap_ms=0.5, seed=0):
    carrier = program(f"radio_on(0); set(0x0B, {power}); set(0, 0xE1)", RADIO)
    loop = f"for (uint8_t i = 0; i < 64; i++) {{ note(rssi()); _delay_ms({gap_ms}); }}"
    meter = program(f"radio_on(0); set(0, 0x11); _delay_ms(2); {loop}", RADIO)
    with Network(seed, medium) as network:
        network.add(carrier, MICA2)
        node = network.add(meter, MICA2)
        network.run(0.1 + 0.064 * gap_ms)
        return -50 * 3 * np.array(notes_of(node)) / 1024 - 45.5


@pytest.mark.parametrize(("power", "dbm"), [(0x80, -70), (0x02, -90), (0xFF, -65), (0, -105)])
def test_rssi_is_the_transmit_power_less_the_path_loss(power, dbm):
    medium = Medium.from_positions([(0, 0), (6, 8)], exponent=3, loss_at_1m_db=40)
    assert rssi_dbm(medium, power).mean() == pytest.approx(dbm, abs=0.7)


def test_fading_has_its_stated_spread():
    medium = Medium.from_links(2, {(0, 1): 70}, fading_db=4)
    means = [rssi_dbm(medium, seed=seed).mean() for seed in range(150)]
    assert np.mean(means) == pytest.approx(-70, abs=1)
    assert np.std(means) == pytest.approx(4, rel=0.2)


def test_registers_read_back_and_calibration_takes_its_time():
    body = """radio_on(0); note(get(0x09)); note(get(0x05)); note(PINA & 0x40); set(0, 0x11);
              note(PINA & 0x40); MARK(); set(0x0E, 0xA6); while (!(get(0x0E) & 8)); MARK()"""
    notes, trace = run(program(body, RADIO), 0.05)
    assert notes == [0xCA, 0xF9, 0, 0x40]
    assert cycles_between_edges(trace)[0] / MICA2.clock_hz == pytest.approx(18.4e-3, abs=3e-4)
    assert trace.current_a[-1] * 1e3 == pytest.approx(3.3433 + 9.6)


def test_the_log_holds_what_was_on_air():
    with Network() as network:
        network.add(listener(), MICA2)
        node = network.add(sender(2, 0xFF), MICA2, 5)
        network.start_burst_log()
        network.run(0.1)
        bursts = network.take_bursts()
        assert network.take_bursts() == []
        assert node.radio_bytes_sent == sum(len(burst.data) for burst in bursts)
        assert node.radiated_j == pytest.approx(sum(burst.radiated_j for burst in bursts))
    assert [(burst.node, burst.power_dbm) for burst in bursts] == [(1, 5), (1, 5)]
    assert b"\xaa\x33\xcc" + frame(5) in bursts[0].data
    assert bursts[0].end_s - bursts[0].start_s == pytest.approx(
        len(bursts[0].data) * BYTE_S, abs=BYTE_S
    )
    assert bursts[0].frequency_hz == pytest.approx(914.998e6, abs=2e3)  # TinyOS's preset


def busy_network(steps_s, seed=3):
    grid = [(9 * (i % 3), 9 * (i // 3)) for i in range(6)]
    medium = Medium.from_positions(grid, shadowing_db=4, fading_db=3, fading_time_s=0.05)
    with Network(seed, medium) as network:
        images = [sender(9), listener(), listener(), listener(), listener(), sender(9, 0x0F)]
        nodes = [network.add(image, MICA2, i, i * 0.00171) for i, image in enumerate(images)]
        nodes[1].start_trace("PC0")
        network.start_burst_log()
        for step_s in steps_s:
            network.run(step_s, until_uart=nodes[2] if len(steps_s) > 1 else None)
        network.run(0.2 - network.now)
        states = [
            (n.uart_read(), n.active_cycles, n.energy_j, n.read_memory(0x800000, 0x1100))
            for n in nodes
        ]
        return states, network.take_bursts(), list(nodes[1].take_trace().times_s)


def test_results_depend_on_the_seed_and_not_on_how_the_run_is_cut():
    rng = random.Random(0)
    whole = busy_network([0.2])
    assert any(uart for uart, *_ in whole[0])
    assert busy_network([rng.uniform(0, 1e-4) for _ in range(3000)]) == whole
    assert busy_network([0.2], seed=4) != whole


def test_shadowing_is_seeded_symmetric_and_kept_when_a_node_is_added():
    line = [(10.0 * i, 0) for i in range(40)]
    plain, shadowed = (Medium.from_positions(line, shadowing_db=s, seed=7).gain_db for s in (0, 4))
    pairs = np.tril_indices(40, -1)
    assert np.std(shadowed[pairs] - plain[pairs]) == pytest.approx(4, rel=0.1)
    assert (shadowed == shadowed.T).all()
    assert (
        Medium.from_positions(line[:9], shadowing_db=4, seed=7).gain_db == shadowed[:9, :9]
    ).all()


def test_unreachable_nodes_are_those_without_a_two_way_path():
    medium = Medium.from_links(5, {(0, 1): 80, (1, 2): 80, (2, 3): 80, (3, 2): 120})
    assert medium.unreachable(100) == [3, 4]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Medium.from_positions([(0, 0)] * (MAX_NODES + 1)), "1 to 2048 nodes"),
        (lambda: Medium.from_positions([(0, 0), (1, math.nan)]), "finite"),
        (lambda: Medium.from_positions([(0, 0), (1, 2, 3)]), "all be"),
        (lambda: Medium.from_links(2, {(0, 2): 60}), "link 0 to 2"),
        (lambda: Medium.from_links(2, {(0, 1): -60}), "loss of link 0 to 1"),
        (lambda: Medium.from_links(2, {}, fading_time_s=0), "fading_time_s"),
    ],
)
def test_a_bad_medium_is_refused(make, message):
    with pytest.raises(MotebenchError, match=message):
        make()


def test_a_network_holds_no_more_nodes_than_its_medium():
    with Network(0, Medium.from_links(1, {})) as network:
        network.add(listener(), MICA2)
        with pytest.raises(EmulationError, match="room for 1"):
            network.add(listener(), MICA2)
