"""Clocks, sleep and sensing under the two builtin runtimes."""

from random import Random

import pytest

from motebench.firmware import build
from motebench.mote import Refused
from motebench.mote.emulated import boot
from motebench.tasks import complete_levels, find_task
from motebench.tasks.model import EMPTY_CALL, Call, Trial
from support.telosb import CONTIKI, MARKER, TARGETS, TINYOS, measure, pulse, run_trial


@pytest.mark.parametrize(("target", "hz"), [(TINYOS, 4_194_304), (CONTIKI, 3_900_000)])
def test_the_dco_is_calibrated(target, hz):
    window = measure(target, "aes128.encrypt", repeat=50)
    assert window.cycles / window.duration_s == pytest.approx(hz, rel=0.003)


def test_tinyos_idles_at_the_board_floor_and_contiki_with_adc_and_radio_crystal_on():
    tinyos, contiki = (run_trial(build(target), Trial(EMPTY_CALL)) for target in TARGETS)
    assert tinyos.idle_a == pytest.approx(5.1e-6, rel=0.05)
    assert contiki.idle_a == pytest.approx((0.8 + 0.5 + 0.426) * 1e-3, rel=0.03)


@pytest.mark.parametrize(("target", "wakes"), [(TINYOS, 2), (CONTIKI, 4 * 128)])
def test_only_contiki_ticks(target, wakes):
    with boot(build(target)) as (network, (node,), (mote,)):
        mote.arm(EMPTY_CALL)
        network.run(0.01)
        node.start_trace(MARKER)
        network.run(4)
        current = node.take_trace().current_a
    awake = current > current.min() + 1e-3
    assert (awake[1:] & ~awake[:-1]).sum() == wakes


@pytest.mark.parametrize("target", TARGETS)
def test_a_long_window_outlasts_the_watchdog_and_is_timed_across_wraps(target):
    task = find_task("aes128.encrypt", target)
    levels = complete_levels(task, {})
    image, trial = build(target, task.code(levels)), task.trial(levels, Random(0))
    window = run_trial(image, trial, repeat=5000, within_s=12)
    assert window.duration_s > 4
    assert window.reply.duration_s == pytest.approx(window.duration_s, abs=1.5 / 32768)


@pytest.mark.parametrize("target", TARGETS)
def test_a_mote_answers_after_a_long_rest(target):
    with boot(build(target)) as (network, _, (mote,)):
        network.run(65)
        assert mote.execute(EMPTY_CALL).fields == ()


def test_contiki_ignores_a_trigger_inside_the_buttons_lock_out():
    with boot(build(CONTIKI)) as (network, (node,), (mote,)):
        mote.arm(EMPTY_CALL)
        pulse(network, node, 0.2)
        node.uart_read()
        pulse(network, node, 0.1)
        assert node.uart_read() == b""
        pulse(network, node, 0)
        assert mote.collect(0.1).fields == ()


@pytest.mark.parametrize(
    ("name", "conversion_s"), [("sht11.humidity", 0.055), ("sht11.temperature", 0.210)]
)
def test_contiki_senses_faster_but_spends_at_least_twice_the_energy(name, conversion_s):
    tinyos, contiki = (measure(target, name) for target in TARGETS)
    assert contiki.reply.fields == tinyos.reply.fields
    assert conversion_s < contiki.duration_s < conversion_s + 0.001
    assert tinyos.duration_s > conversion_s + 0.011
    assert contiki.cycles / 3.9e6 == pytest.approx(contiki.duration_s, rel=0.01)
    assert tinyos.cycles < 10_000
    assert contiki.net_j > 2 * tinyos.net_j


def test_a_light_window_on_tinyos_holds_the_references_settling_and_hold():
    window = measure(TINYOS, "light.read")
    assert window.duration_s == pytest.approx((17 + 20) / 1024, abs=0.002)
    assert window.after_a == pytest.approx(window.idle_a, rel=0.1)
    assert int.from_bytes(window.reply.fields[0], "little") == pytest.approx(
        4095 * 0.05 / 1.5, 0.02
    )


def test_a_light_reading_on_contiki_is_a_register_load():
    light = measure(CONTIKI, "light.read", repeat=1000)
    empty = run_trial(build(CONTIKI), Trial(EMPTY_CALL), repeat=1000)
    assert 5 < (light.cycles - empty.cycles) / 1000 < 40
    assert int.from_bytes(light.reply.fields[0], "little") == pytest.approx(4095 * 0.05 / 2.5, 0.02)


@pytest.mark.parametrize("target", TARGETS)
def test_no_request_is_lost_to_the_systems_own_interrupts(target):
    """The requests fill the line through every tick of 35 s, and through a DCO trim."""
    with boot(build(target)) as (network, _, (mote,)):
        while network.now < 35:
            with pytest.raises(Refused):
                mote.execute(Call(0, (bytes(600),)), timeout_s=0.1)
