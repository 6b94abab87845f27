import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from motebench.errors import MotebenchError
from motebench.firmware import build
from motebench.storage.run import runs_in
from motebench.tasks import complete_levels, find_task
from motebench.tasks.model import EMPTY_CALL
from motebench.testbed.bench import source_of
from motebench.testbed.opening import open_bench
from motebench.testbed.served.server import as_toml
from motebench.testbed.spec import Testbed
from motebench_instruments.registry import METERS
from support.lab import experiment_file, lab_file, preload, run_one, served

MOTEBENCH = str(Path(sys.executable).with_name("motebench"))


@pytest.fixture(autouse=True)
def quick_flashing(monkeypatch):
    """Puts images straight into the served motes; other tests run the programmers."""
    benches = []

    def flash(lab, station, image):
        preload(benches[-1], image, lab.stations.index(station))

    monkeypatch.setattr("motebench.testbed.lab.LabBench.flash", flash)
    return benches.append


def value(run, metric):
    (row,) = [row for row in run.rows if row.metric == metric]
    return row.estimate.value


def test_a_run_in_another_process_agrees_with_the_virtual_bench_and_is_emulated(tmp_path):
    point = "telosb-tinyos", "speck64-128.encrypt"
    serve = [MOTEBENCH, "serve", "lab.toml", "--board", "telosb"]
    with subprocess.Popen(serve, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert "Serving" in server.stderr.readline()
            file = experiment_file(tmp_path, *point)
            command = [MOTEBENCH, "run", file, "--testbed", "lab.toml", "--quick"]
            subprocess.run(command, cwd=tmp_path, check=True, timeout=300)
        finally:
            server.terminate()
    assert server.returncode == 0
    (run,) = runs_in(tmp_path / "results" / "one")
    assert run.manifest.testbed["kind"] == "lab"
    assert {row.source for row in run.rows} == {"emulated"}
    (truth,) = [r.truth for r in run_one(Testbed(), tmp_path, *point).rows if r.metric == "energy"]
    assert value(run, "energy") == pytest.approx(truth, rel=0.04)  # the scope's gain is ±3%


def test_only_real_identities_make_a_run_measured():
    real = {"meter": "HEWLETT-PACKARD,34401A,0,11-5-2", "supply": "manual", "trigger": "RTS of x"}
    assert source_of(real) == "measured"
    for meter in METERS:
        with closing(open_bench(Testbed(meter={"model": meter}), 0)) as bench:
            for role, identity in bench.identities().items():
                assert source_of(real | {role: identity}) == "emulated"


@pytest.mark.parametrize(
    ("fault", "layout", "task", "message"),
    [
        ("usb", {}, "speck64-128.encrypt", "still answers with the supply off"),
        ("usb", {"battery": True}, "speck64-128.encrypt", "fed past the shunt"),
        ("usb", {"battery": True}, "sht11.humidity", "fed past the shunt"),
        ("back-feed", {"meter": "34465a"}, "speck64-128.encrypt", "flows with the supply off"),
        ("idle-load", {}, "speck64-128.encrypt", "floating pin"),
        ("reversed", {"meter": "t7"}, "speck64-128.encrypt", "reversed"),
        ("large-shunt", {}, "speck64-128.encrypt", "brown-out"),
    ],
)
def test_bad_wiring_never_becomes_a_number(tmp_path, quick_flashing, fault, layout, task, message):
    with served("telosb", fault, **layout) as bench:
        quick_flashing(bench)
        run = run_one(lab_file(bench), tmp_path, "telosb-tinyos", task)
        assert bench.rack.true_supply_v == 0
    assert not run.rows
    assert [message in reason for reason in run.manifest.failures.values()] == [True] * len(
        run.manifest.points
    )


def test_a_radio_task_runs_on_a_battery_with_its_peer_past_a_lost_connection(
    tmp_path, quick_flashing
):
    with served("mica2", meter="34465a", battery=True) as bench:
        quick_flashing(bench)
        bench.rack.inject("dropped_connection")
        run = run_one(lab_file(bench, motes=2), tmp_path, "mica2-tinysec", "radio.receive")
    assert (run.manifest.failures, run.manifest.retries >= 1) == ({}, True)
    assert 0.010 < value(run, "charge") / value(run, "duration") < 0.025  # the receiver is on


@pytest.mark.parametrize("pulses", [0, 1])
def test_the_trigger_brings_back_a_mote_left_armed_on_a_battery(pulses):
    image = build("telosb-contiki")
    with served("telosb", battery=True) as bench, closing(open_bench(lab_file(bench), 0)) as lab:
        preload(bench, image)
        lab.greet(image).arm(EMPTY_CALL)
        for _ in range(pulses):
            lab.trigger.pulse()
        assert lab.station().running_id(1.0) is None
        assert lab.greet(image).execute(EMPTY_CALL).fields == ()


def test_a_second_process_is_refused_and_a_killed_one_leaves_the_supply_off(tmp_path):
    task = find_task("speck64-128.encrypt", "telosb-tinyos")
    build(task.target, task.code(complete_levels(task, {})))
    with served("telosb") as bench:
        (tmp_path / "lab.toml").write_text(as_toml(bench.tables()))
        command = [MOTEBENCH, "measure", task.target, task.name, "--testbed", "lab.toml"]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as owner:
            while not bench.rack.true_supply_v and owner.poll() is None:
                time.sleep(0.005)
            with pytest.raises(MotebenchError, match="in use by another motebench process"):
                open_bench(lab_file(bench), 0)
            owner.send_signal(signal.SIGTERM)
        assert (owner.returncode, bench.rack.true_supply_v) == (130, 0)


def test_a_served_bench_that_has_ended_is_named():
    with served() as bench:
        lab = open_bench(lab_file(bench, port="loop://"), 0)
    with pytest.raises(MotebenchError, match="`motebench serve` does not answer"):
        lab.close()
