"""Surge and adaptive power, judged by what goes over the air wherever that can tell."""

import struct
from functools import cache
from itertools import pairwise
from statistics import fmean

import pytest

from motebench.errors import MotebenchError
from motebench.experiment.loading import load_experiment
from motebench.network.scenarios.surge import SCENARIO, STEPS_DBM, accounts, settled
from motebench.paths import EXPERIMENTS
from motebench.report.assemble import run_document
from motebench.report.document import Figure
from motebench.report.results import Results
from support.networks import frames_in, one_replicate
from support.runs import figure, run, write

PACE = 10
READING, BEACON, BROADCAST = 17, 250, 0xFFFF
NEAR, MIDDLING, FAR = 60, 86, 95  # dB; frames begin to fail at about −96 dBm


@cache
def surge(links, minutes=20, **levels):
    """`minutes` are the protocol's."""
    seconds = minutes * 60 // PACE
    return one_replicate("surge", {"links": links}, seconds=seconds, pace=PACE, **levels)


def pair(loss_db, power="adaptive", minutes=40, **levels):
    return surge(((0, 1, loss_db),), minutes, power=power, **levels)


def sent_by(recording, mote):
    """(time, destination, type, payload) of each plain frame."""
    for time_s, sender, frame in frames_in(recording.packets):
        destination, kind, length = struct.unpack_from("<HBB", frame)
        if sender == mote:
            yield time_s, destination, kind, frame[5 : 5 + length]


def powers_of(recording, mote):
    """(time, dBm) of each burst, as the emulated radio gave it."""
    at, pcap = 24, recording.packets
    while at < len(pcap):
        seconds, nanoseconds, size, _ = struct.unpack_from("<4I", pcap, at)
        sender, dbm = struct.unpack_from(">Hb", pcap, at + 16)
        at += 16 + size
        if sender == mote:
            yield seconds + nanoseconds / 1e9, dbm


# Mote 3 hears 2 better than it hears 1, which is a hop nearer to the base.
BRANCH = ((0, 1, 70), (1, 2, 70), (2, 3, 60), (1, 3, 90), (3, 4, 70))


def test_the_tree_has_the_fewest_hops_and_delivers():
    recording = surge(BRANCH, 30)
    motes = accounts(recording)
    routes = {m: {(s.parent, s.hops) for s in settled(recording, a)} for m, a in motes.items()}
    assert routes == {1: {(0, 1)}, 2: {(1, 2)}, 3: {(1, 2)}, 4: {(3, 3)}}
    assert all(0.7 * mote.readings < mote.delivered <= mote.readings for mote in motes.values())


def test_packets_have_surges_layout_and_periods():
    frames = list(sent_by(surge(BRANCH, 30), 3))
    headers = [struct.unpack_from("<3HB", payload) for *_, payload in frames]
    assert [(h[0], h[2]) for h in headers] == [(3, n) for n in range(len(frames))]
    assert {h[1] for h in headers} == {3, 4}
    readings = [f for f, h in zip(frames, headers, strict=True) if (f[2], h[1]) == (READING, 3)]
    beacons = [frame for frame in frames if frame[2] == BEACON]
    for chosen, period_s in ((readings, 8), (beacons, 20.5)):
        spacing_s = (chosen[-1][0] - chosen[0][0]) / (len(chosen) - 1)
        assert spacing_s * PACE == pytest.approx(period_s, rel=0.015)
    assert (readings[0][1], readings[-1][1], len(readings[-1][3])) == (BROADCAST, 1, 12)
    _, destination, _, payload = beacons[-1]
    assert (destination, *struct.unpack_from("<BHB", payload, 6)) == (BROADCAST, 2, 1, 3)
    reports = list(struct.iter_unpack("<HB", payload[10:]))
    assert {address for address, _ in reports} == {1, 2, 4}
    assert reports == sorted(reports, key=lambda report: -report[1])


def test_the_estimate_follows_the_share_that_arrives():
    figures = SCENARIO.figures(pair(87, power=-10, minutes=60))
    assert 0.3 < figures["delivery"] < 0.9
    assert figures["link_quality"] == pytest.approx(figures["delivery"], abs=0.08)


def test_a_near_mote_steps_down_after_table_1s_waits_and_loses_nothing():
    recording = pair(NEAR)
    bursts = list(powers_of(recording, 1))
    changes = [later for earlier, later in pairwise(bursts) if later[1] != earlier[1]]
    assert [dbm for _, dbm in changes] == [dbm for dbm in reversed(STEPS_DBM) if dbm < 0]
    before = [f for f in sent_by(recording, 1) if f[2] == READING and f[0] < changes[0][0]]
    assert 45 <= len(before) <= 48  # the parent's next beacon is at most three readings away
    spacing_s = (changes[-1][0] - changes[0][0]) / (len(changes) - 1)
    assert 40 <= spacing_s * PACE < 62
    assert SCENARIO.figures(recording)["delivery"] > 0.97
    assert {dbm for _, dbm in powers_of(recording, 0)} == {0}


def test_a_mote_under_its_threshold_goes_above_the_default():
    recording = pair(FAR, low=99, high=100)
    assert fmean(s.power_dbm for s in settled(recording, accounts(recording)[1])) > 0


def test_quality_between_the_thresholds_changes_nothing():
    recording = pair(NEAR, minutes=20, low=0, high=100)
    assert {dbm for _, dbm in powers_of(recording, 1)} == {0}


def test_a_middling_link_oscillates_and_the_floor_ends_that():
    free, floored = (pair(MIDDLING, power, 60) for power in ("adaptive", "floor"))
    late = [s for s in accounts(free)[1].history if s.time_s > free.duration_s * 0.75]
    assert max(s.quality for s in late) - min(s.quality for s in late) > 0.4
    history = accounts(floored)[1].history
    assert {s.power_dbm for s in history[-20:]} == {history[-1].floor_dbm}
    assert history[-1].floor_dbm < -5
    assert SCENARIO.figures(floored)["delivery"] > SCENARIO.figures(free)["delivery"] + 0.1


def test_a_mote_that_nobody_hears_broadcasts_and_delivers_nothing():
    recording = pair(MIDDLING, power=-20, minutes=10)
    figures = SCENARIO.figures(recording)
    assert (figures["delivery"], "link_quality" in figures) == (0, False)
    assert {destination for _, destination, *_ in sent_by(recording, 1)} == {BROADCAST}


def test_power_use_is_what_the_radio_sent():
    recording = pair(MIDDLING, "adaptive", 60)
    start_s = 1.4 + recording.facts["warm_up_s"]  # boot, orders and the silence come first
    counted = (dbm for time_s, dbm in powers_of(recording, 1) if time_s > start_s)
    milliwatts = sum(10 ** (dbm / 10) for dbm in counted)
    assert SCENARIO.figures(recording)["power_use"] * 1e3 == pytest.approx(milliwatts, rel=0.03)


def test_routes_form_under_tinysec():
    recording = surge(((0, 1, 70), (1, 2, 70)), security="ae", acks="on")
    assert accounts(recording)[2].history[-1].hops == 2
    assert SCENARIO.figures(recording)["delivery"] > 0.8


def test_a_longer_run_has_no_longer_log():
    hour, longer = (pair(MIDDLING, "adaptive", minutes).motes[1].serial for minutes in (60, 150))
    assert len(longer) < 1.1 * len(hour)


@pytest.mark.parametrize(
    ("topology", "levels", "reason"),
    [
        (None, {"low": 80}, r"low \(80%\) is above high \(78%\)"),
        (None, {"seconds": 3600, "pace": 16}, "seconds × pace is over the limit"),
        ({"grid": (13, 13)}, {"security": "ae"}, "use up its 65,536 IVs"),
        ({"grid": (15, 15)}, {}, "2 to 200 motes, not 225"),
        ({"links": [(0, 1, 110)]}, {"power": "adaptive"}, "disconnected"),
    ],
)
def test_refusals_give_the_reason(topology, levels, reason):
    with pytest.raises(MotebenchError, match=reason):
        one_replicate("surge", topology, **levels)


def test_the_experiment_on_a_small_site(tmp_path):
    """The bundled file, with three motes close together in place of the building."""
    bundled = load_experiment("adaptive_power").experiment
    assert bundled.topology.count == 17
    head, _, rest = (EXPERIMENTS / "adaptive_power.toml").read_text().partition("positions = [")
    site = "positions = [[0, 0], [2, 0], [0, 3]]\n"
    path = write(tmp_path, head + site + rest[rest.index("shadowing_db") :])
    levels = {"power": ["adaptive", "floor", 0], "wait": [0], "hold": [10]}
    done = run(path, tmp_path / "results", overrides=levels, quick=True)

    def change(metric):
        return figure(done, metric, power="adaptive").estimate.value

    assert change("power_use_change") < -2 / 3
    assert abs(change("delivery_added")) < 0.05
    assert change("radiated_energy_change") < 10 * change("supply_energy_change") < 0
    captions = [b.caption for b in run_document(Results(done)).body if isinstance(b, Figure)]
    assert len(captions) == 5
    assert all("emulated" in caption for caption in captions)
