"""Small versions of the papers' results, and the motes' logs against what was on the air."""

from itertools import pairwise

import pytest

from motebench.network.replicate import outcome_of
from motebench.network.scenario import BYTE_TIME_S
from motebench.tasks.tinysec import open_frame
from support.networks import LINE, frames_in, network_file, one_replicate
from support.runs import figure, run

GRID = {"grid": (3, 3), "spacing_m": 0.5, "reach_m": 0.5}


def test_auth_adds_one_byte_time_to_a_hop_and_ae_five(tmp_path):
    factors = 'security = ["none", "auth", "ae"], hops = 6, packets = 20'
    done = run(network_file(tmp_path, "latency", factors, LINE), tmp_path)
    auth, ae = (figure(done, "hop_latency_added", security=s).estimate for s in ("auth", "ae"))
    assert auth.value / BYTE_TIME_S == pytest.approx(1, abs=0.5)
    assert ae.value / BYTE_TIME_S == pytest.approx(5, abs=1)
    assert ae.half_width < figure(done, "hop_latency", security="ae").estimate.half_width


def test_a_probe_goes_through_the_landmark_from_neighbour_to_neighbour():
    line = {"positions": [(0, 1)], "grid": (1, 5), "spacing_m": 0.5, "reach_m": 0.5}
    recording = one_replicate("latency", line, hops=6, packets=1)
    probes = [(t, mote) for t, mote, frame in frames_in(recording.packets) if frame[2] == 0x33]
    assert [mote for _, mote in probes] in ([0, 1, 2, 3, 4, 5], [0, 5, 4, 3, 2, 1])
    on_air_s = probes[-1][0] - probes[0][0] + (28 + 2 + 31) * BYTE_TIME_S
    first_back_off_s = outcome_of(recording).figures["latency"] - on_air_s
    assert 0 < first_back_off_s < 38 * BYTE_TIME_S


def test_ae_costs_throughput_only_by_its_length(tmp_path):
    factors = 'security = ["none", "ae"], equal = ["payload", "frame"], senders = 6, seconds = 15'
    done = run(network_file(tmp_path, "throughput", factors, captures=6), tmp_path)
    longer, equal = (figure(done, "throughput_change", equal=e) for e in ("payload", "frame"))
    assert -0.09 < longer.estimate.value < -0.03
    assert equal.estimate.low < 0 < equal.estimate.high


@pytest.mark.parametrize("security", ["none", "auth", "ae"])
def test_the_control_has_frames_of_36_bytes(security):
    recording = one_replicate("throughput", security=security, equal="frame", seconds=1)
    frames = [frame for _, _, frame in frames_in(recording.packets)]
    overhead = {"none": 7, "auth": 8, "ae": 12}[security]
    assert {(frame[3] & 0x3F) + overhead for frame in frames} == {36}


def test_a_lone_sender_is_counted_as_it_was_on_the_air():
    recording = one_replicate("throughput", seconds=4)
    starts = [time for time, _, _ in frames_in(recording.packets)]
    gaps = [later - earlier for earlier, later in pairwise(starts)]
    figures = outcome_of(recording).figures
    assert figures["throughput"] == pytest.approx(len(gaps) / sum(gaps), abs=0.5)
    assert figures["acked_rate"] == figures["sent_rate"]


def test_a_paced_sender_keeps_its_rate():
    assert outcome_of(one_replicate("throughput", rate=7, seconds=4)).figures["throughput"] == 7


def test_contention_does_not_teach_the_mac_that_a_busy_channel_is_clear():
    figures = outcome_of(one_replicate("throughput", senders=10, seconds=5)).figures
    assert figures["sent_rate"] < 3 * 2400 / (28 + 2 + 31)  # three frames on air at all times


def test_an_echo_takes_two_frames_longer_and_sealing_is_timed_as_the_emulator_counts(tmp_path):
    done = run(
        network_file(tmp_path, "echo", 'security = ["none", "ae"], packets = 20', captures=12),
        tmp_path,
    )
    added = figure(done, "round_trip_added").estimate / BYTE_TIME_S
    assert 5 < added.low < 10 < added.high < 15
    metered = tmp_path / "seal.toml"
    metered.write_text(
        '[[points]]\ntargets = "mica2-tinysec"\ntasks = "tinysec-cbc-skipjack.seal"\n'
        "factors = { payload = 29 }"
    )
    truth = figure(run(metered, tmp_path, quick=True), "duration").truth
    assert figure(done, "sealing_time").estimate.value == pytest.approx(truth, rel=0.02)


def test_no_loss_seen_is_not_given_as_exact(tmp_path):
    delivery = figure(run(network_file(tmp_path, "echo", "packets = 10"), tmp_path), "delivery")
    assert delivery.estimate.value == 1
    assert delivery.estimate.low == pytest.approx(0.01 ** (1 / 30), abs=0.02)


def test_the_counter_without_security_holds_no_cipher(tmp_path):
    factors = 'security = ["none", "ae"], seconds = 1'
    done = run(network_file(tmp_path, "counter", factors), tmp_path)
    assert figure(done, "rom").estimate.value > 256 + 500  # Skipjack's table, and its rounds
    assert figure(done, "ram").estimate.value >= 20
    assert figure(done, "stack").estimate.value > 0


@pytest.mark.parametrize(("keying", "frames"), [("network", 1), ("group", 1), ("link", 24 / 9)])
def test_exposure_is_what_a_captured_ring_really_decrypts(keying, frames):
    recording = one_replicate("keying", GRID, keying=keying, rounds=1)
    figures, facts = outcome_of(recording).figures, recording.facts
    assert (figures["delivery"], figures["frames"]) == (1, pytest.approx(frames))
    deliveries = []
    for _, sender, burst in frames_in(recording.packets):
        frame, to = burst[:36], int.from_bytes(burst[:2], "little")
        keys = {n for n, k in facts["keys"].items() if _opens(k, frame)}
        near = [m for m in range(9) if abs(m // 3 - sender // 3) + abs(m % 3 - sender % 3) == 1]
        deliveries += [({sender, receiver}, keys) for receiver in near if to in (receiver, 0xFFFF)]
    assert len(deliveries) == 24
    shares = []
    for captured, ring in enumerate(facts["rings"]):
        opened = [bool(keys & set(ring)) for ends, keys in deliveries if captured not in ends]
        shares.append(sum(opened) / len(opened))
    assert figures["exposure"] == pytest.approx(sum(shares) / 9)
    assert figures["worst_exposure"] == pytest.approx(max(shares))
    assert {"network": min(shares) == 1, "link": max(shares) == 0}.get(keying, 0 < min(shares) < 1)


def _opens(key, frame):
    return open_frame("cbc-skipjack", bytes.fromhex(key), frame) is not None
