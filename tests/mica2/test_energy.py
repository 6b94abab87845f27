from random import Random

import numpy as np
import pytest

from motebench.firmware import build
from motebench.mote.emulated import boot
from motebench.tasks import complete_levels, find_task

TARGET = "mica2-tinysec"
BYTE_S = 8 / 19200


def window(name, **given):
    """The marker window's length in seconds and charge in mAh, and the mote's own reply."""
    task = find_task(name, TARGET)
    levels = complete_levels(task, given)
    trial = task.trial(levels, Random(1))
    with boot(build(TARGET, task.code(levels)), 2) as (_, (node, _), (mote, peer)):
        if trial.peer_call:
            peer.start(trial.peer_call)
        node.start_trace("PC0")
        reply = mote.execute(trial.call)
        trace = node.take_trace()
    start_s, end_s = trace.edge_times_s
    spans_s = np.diff(np.clip([*trace.times_s, end_s], start_s, end_s))
    return end_s - start_s, spans_s @ trace.current_a / 3.6, reply


def test_a_packet_costs_what_the_tinysec_paper_measured():
    plain, auth, ae = (window("radio.transmit", security=each) for each in ("none", "auth", "ae"))
    assert plain[1] == pytest.approx(0.000160, rel=0.15)
    assert 1.01 < auth[1] / plain[1] < 1.05
    assert 1.07 < ae[1] / plain[1] < 1.13
    assert (auth[0] - plain[0]) / BYTE_S == pytest.approx(1, abs=0.1)
    assert (ae[0] - plain[0]) / BYTE_S == pytest.approx(5, abs=0.1)


def test_power_changes_the_charge_and_not_the_time():
    weak, strong = (window("radio.transmit", power=dbm) for dbm in (-20, 5))
    assert strong[0] == pytest.approx(weak[0], abs=BYTE_S)
    assert strong[1] > 2 * weak[1]


@pytest.mark.parametrize("name", ["radio.send", "radio.receive", "radio.listen", "light.read"])
def test_the_motes_own_clock_agrees_with_the_marker(name):
    duration_s, _, reply = window(name)
    assert reply.duration_s == pytest.approx(duration_s, abs=reply.tick_s + 1e-6)
