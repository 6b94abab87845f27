"""Low-power listening and X-MAC, and Margi et al.'s findings on them."""

import struct
from functools import cache
from statistics import mean

import numpy as np
import pytest

from motebench.firmware import build
from motebench.mote import Refused
from motebench.mote.emulated import boot
from motebench.tasks.model import Call, Code, Trial
from support.telosb import CONTIKI, TARGETS, TINYOS, measure, run_trial

RADIO = Code(features=frozenset({"radio"}))
SEND, CATCH = 0x20, 0x24
LENGTH_BYTE = 5  # after the preamble and the delimiter
PHASES = range(4, 64, 8)  # seeds that spread evenly over X-MAC's period


def radio_call(task_id, address, destination=0xFFFF, interval_ms=500, power=31, payload=b"hello"):
    settings = struct.pack("<6H2B", address, destination, 0, interval_ms, 0, 0, 0, power)
    return Call(task_id, (settings, payload))


@cache
def windows(target, name):
    seeds = PHASES if target == CONTIKI else (1, 2)
    return [measure(target, name, seed=seed, payload=12) for seed in seeds]


def mean_of(target, name, figure):
    return mean(getattr(window, figure) for window in windows(target, name))


@pytest.mark.parametrize(("target", "published_s"), [(TINYOS, 0.634), (CONTIKI, 0.828)])
def test_a_send_lasts_within_15_percent_of_the_paper(target, published_s):
    assert mean_of(target, "radio.send", "duration_s") == pytest.approx(published_s, rel=0.15)


@pytest.mark.parametrize("name", ["radio.send", "radio.receive"])
def test_tinyos_spends_less(name):
    assert mean_of(TINYOS, name, "net_j") < 0.8 * mean_of(CONTIKI, name, "net_j")


@pytest.mark.parametrize("target", TARGETS)
def test_an_encryption_costs_under_one_percent_of_a_send(target):
    encryption_j = measure(target, "aes128.encrypt", repeat=10).net_j / 10
    assert 0 < encryption_j < 0.01 * mean_of(target, "radio.send", "net_j")


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", ["radio.send", "radio.receive"])
def test_a_window_is_the_time_for_which_the_radio_is_on(target, name):
    for window in windows(target, name):
        assert window.net_j / window.duration_s / 3.0 > 0.017
        assert window.after_a < 0.008  # room for one routine check


def test_tinyos_repeats_its_frame_for_the_interval_then_listens_for_100_binary_ms():
    window = windows(TINYOS, "radio.send")[0]
    first, last = window.bursts[0], window.bursts[-1]
    assert {burst.data for burst in window.bursts} == {first.data}
    assert first.data[LENGTH_BYTE] == 25
    assert last.end_s - first.start_s == pytest.approx(520 / 1024, abs=0.005)
    assert window.duration_s == pytest.approx(620 / 1024, abs=0.006)
    gaps = [b.start_s - a.end_s for a, b in zip(window.bursts, window.bursts[1:], strict=False)]
    assert max(gaps) < 0.0033, "a 3.5 ms check could fall between two copies"
    # The least back-off, the wait for an acknowledgement, and the radio's own turn-round.
    assert min(gaps) > (10 + 7) / 32768 + 192e-6


def test_contiki_sends_143_strobes_then_the_data():
    *strobes, data = windows(CONTIKI, "radio.send")[0].bursts
    assert [burst.data[LENGTH_BYTE] for burst in strobes] == [11] * 143
    assert data.data[LENGTH_BYTE] == 27
    spacing_s = np.diff([burst.start_s for burst in strobes])
    assert spacing_s == pytest.approx(17 / 4096, abs=1e-4)


def test_contikis_costs_depend_on_the_phase():
    for name, least_s in (("radio.send", 0.593), ("radio.receive", 0.080)):
        durations = sorted(window.duration_s for window in windows(CONTIKI, name))
        assert least_s < durations[0] < durations[-1] - 0.4 < least_s + 0.13


@pytest.mark.parametrize("target", TARGETS)
def test_listening_is_the_idle_state(target):
    window = measure(target, "radio.listen")
    bare = run_trial(build(target), Trial(Call(0)))
    assert 0.005 < (window.idle_a - bare.idle_a) / 0.0188 < 0.011
    assert abs(window.net_j) < 0.0003  # about one check


def test_a_unicast_ends_at_its_acknowledgement():
    trial = Trial(radio_call(SEND, 1, destination=2), radio_call(CATCH, 2))
    window = run_trial(build(TINYOS, RADIO), trial)
    assert window.reply.fields == (b"\0\1",)
    assert window.peer_fields[0] == b"hello"
    assert len(window.bursts) == 1


def test_an_unanswered_unicast_runs_to_the_end():
    window = run_trial(build(TINYOS, RADIO), Trial(radio_call(SEND, 1, destination=9)), within_s=1)
    assert window.reply.fields == (b"\0\0",)
    assert window.duration_s > 0.6


@pytest.mark.parametrize("target", TARGETS)
def test_the_power_level_reaches_the_radio(target):
    window = run_trial(build(target, RADIO), Trial(radio_call(SEND, 1, power=11)), within_s=2)
    assert {burst.power_dbm for burst in window.bursts} == {-10}


@pytest.mark.parametrize("target", TARGETS)
def test_a_peer_can_be_cancelled_and_a_mote_used_again(target):
    with boot(build(target, RADIO), 2) as (_, _, (sender, peer)):
        peer.start(radio_call(CATCH, 2))
        for payload in (b"one", b"two", b""):
            peer.start(radio_call(CATCH, 2))
            sender.execute(radio_call(SEND, 1, payload=payload))
            assert peer.collect(1).fields[0] == payload
        for bad in (radio_call(SEND, 1, power=32), radio_call(SEND, 1, payload=bytes(120))):
            with pytest.raises(Refused):
                sender.execute(bad)
