"""A network experiment is an ordinary run: stored, resumed, compared, reported and exported."""

import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motebench.comparison import compare
from motebench.errors import CaptureFault, MotebenchError
from motebench.experiment.loading import load_experiment
from motebench.mote.protocol import Kind, Message, encode
from motebench.network import pcap
from motebench.network.recording import recordings
from motebench.network.replicate import outcome_of
from motebench.runner.preparation import prepare
from motebench.runner.progress import silent
from motebench.runner.running import reanalyse, resume_run
from motebench.storage.run import Run
from motebench.testbed.spec import Testbed
from support.networks import LINE, frames_in, network_file, one_replicate
from support.runs import cli, run, summary, write

ECHO = 'security = ["none", "ae"], packets = 5'


@pytest.fixture(scope="module")
def echo():
    return one_replicate("echo", packets=5)


def test_a_seed_fixes_the_summary_on_any_number_of_cores(tmp_path):
    path = network_file(tmp_path, "echo", ECHO)
    alone = run(path, tmp_path)
    assert summary(run(path, tmp_path, processes=2)) == summary(alone)
    assert summary(run(path, tmp_path, seed=1)) != summary(alone)
    plain, sealed = ([r.seed for r in recordings(alone, p.id)] for p in alone.manifest.points)
    assert plain == sealed
    assert len(set(plain)) == 3


def test_lost_and_damaged_replicates_are_taken_again(tmp_path):
    done = run(network_file(tmp_path, "echo", ECHO), tmp_path)
    expected = summary(done)
    first, second, *_ = sorted(done.folder.rglob("*.h5"))
    first.unlink()
    second.write_bytes(second.read_bytes()[:-1])
    with pytest.raises(MotebenchError, match="damaged"):
        reanalyse(Run.open(done.folder))
    resume_run(Run.open(done.folder))
    (done.folder / "summary.csv").unlink()
    reanalyse(Run.open(done.folder))
    assert summary(done) == expected


def test_less_throughput_is_worse(tmp_path):
    near = run(
        network_file(tmp_path, "throughput", "seconds = 3", "links = [[0, 1, 60]]"), tmp_path
    )
    weak = "links = [[0, 1, 95]]\nfading_db = 8\nfading_time_s = 0.05"
    far = run(network_file(tmp_path, "throughput", "seconds = 3", weak, captures=8), tmp_path)
    assert compare(near, far, ["throughput"], 0.05).changes[0].worse
    assert not compare(far, near, ["throughput"], 0.05).changes[0].worse


def test_a_route_that_fading_breaks_is_tried_with_another_seed(tmp_path):
    links = "links = [[0, 1, 60], [0, 3, 60], [1, 2, 92], [2, 3, 92]]\nfading_db = 6"
    done = run(network_file(tmp_path, "latency", "packets = 2", links, captures=6), tmp_path)
    assert done.manifest.retries
    assert not done.manifest.failures


@given(st.data())
def test_a_damaged_log_gives_the_same_figures_or_none(echo, data):
    log = echo.motes[0].serial
    start = data.draw(st.integers(0, len(log) - 1))
    damaged = (
        log[:start]
        + data.draw(st.binary(max_size=3))
        + log[start + data.draw(st.integers(1, 40)) :]
    )
    try:
        figures = outcome_of(replace(echo, motes=[replace(echo.motes[0], serial=damaged)])).figures
    except CaptureFault:
        return
    assert figures == outcome_of(echo).figures


def test_a_reset_never_becomes_a_number(echo):
    reset = replace(echo.motes[1], serial=encode(Message(Kind.BOOTED, 0)) + echo.motes[1].serial)
    with pytest.raises(CaptureFault, match="mote 1 reset"):
        outcome_of(replace(echo, motes=[echo.motes[0], reset]))


def test_memory_does_not_grow_with_simulated_time(monkeypatch):
    monkeypatch.setattr(pcap, "MAX_PACKETS", 50)
    peaks = []
    for seconds in (2, 2, 60):
        tracemalloc.start()
        recording = one_replicate("throughput", seconds=seconds)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert recording.packets_left_out > 2000
    assert peaks[2] < peaks[1] + 20_000


def test_the_command_line_runs_reports_and_exports(tmp_path):
    path = network_file(tmp_path, "latency", 'security = ["none", "ae"], packets = 2', LINE)
    assert cli("run", path, "--results", tmp_path, "--reports", tmp_path).exit_code == 0
    assert "Hop latency added" in (tmp_path / "latency.html").read_text()
    out = tmp_path / "air"
    assert cli("packets", tmp_path / "latency", out, "--where", "security=ae").exit_code == 0
    files = sorted(out.iterdir())
    assert len(files) == 3
    assert {frame[3] >> 6 for _, _, frame in frames_in(files[0].read_bytes())} == {3}


@pytest.mark.parametrize(
    ("scenario", "factors", "topology", "reason"),
    [
        ("echo", "", "positions = [[0, 0], [1, 0], [500, 0]]", "disconnected.* to mote 2$"),
        ("echo", "power = -20", "grid = [1, 2]\nspacing_m = 10", "disconnected: at -20 dBm"),
        ("echo", "", "links = [[0, 1, 60], [1, 0, 120]]", "disconnected"),
        ("echo", "", "links = [[0, 2, 60], [1, 2, 60]]", "motes 0 and 1 must be in range"),
        ("keying", "", "grid = [2, 2]\nreach_m = 0.5", "disconnected.*raise reach_m"),
        ("keying", "", "grid = [4, 4]", "15 neighbours, over the limit of 8"),
        ("echo", "", "grid = [100000, 100000]", "over the limit of 1,000"),
        ("echo", "", "links = [[0, 4000000000, 60]]", "over the limit of 1,000"),
        ("echo", "", "grid = [1, 2]\nlinks = [[0, 1, 60]]", "either links"),
        ("echo", "", "positions = [[0, 0], [1]]", r"must all be \(x, y\)"),
        ("throughput", "senders = 4", "grid = [2, 2]", "need 5 motes, and the topology has 4"),
        ("throughput", 'equal = "frame", payload = 29', "", "payload of 8 to 24"),
        ("latency", "hops = 7", LINE, "the longest has 6"),
        ("latncy", "", "", "the nearest is 'network.latency'"),
    ],
)
def test_what_cannot_run_is_refused_before_a_folder_exists(
    tmp_path, scenario, factors, topology, reason
):
    with pytest.raises(MotebenchError, match=reason):
        run(network_file(tmp_path, scenario, factors, topology), tmp_path / "results")
    assert not (tmp_path / "results").exists()


def test_network_and_metered_tasks_do_not_mix(tmp_path):
    text = '[[points]]\ntargets = "mica2-tinysec"\ntasks = ["network.echo", "skipjack.encrypt"]'
    with pytest.raises(MotebenchError, match="separate files"):
        run(write(tmp_path, text), tmp_path)


@pytest.mark.parametrize("name", ["throughput", "latency", "overhead", "keying"])
def test_every_point_of_a_bundled_experiment_suits_its_topology(name):
    full, quick = (
        prepare(load_experiment(f"tinysec_{name}", quick=quick), Testbed(), silent)
        for quick in (False, True)
    )
    assert not full.omitted
    assert [p.levels for p in quick.points] != [p.levels for p in full.points]
