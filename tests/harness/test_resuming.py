import errno
import os
import random
import signal
import subprocess
import time

import pytest

from motebench.errors import MotebenchError
from motebench.runner.running import reanalyse, resume_run
from motebench.runner.workers import Placement
from motebench.storage import captures
from motebench.storage.run import Run, runs_in
from support.runs import MOTEBENCH, SMALL, cli, run, summary, write

ONE = Placement(1)


def stored(results):
    """Each capture's identity on disk, which changes if it is written again."""
    return {path: path.stat().st_mtime_ns for path in results.rglob("[0-9]*.h5")}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    return summary(run(write(folder), folder))


def interrupted(folder, monkeypatch, error, after=7):
    real, calls = captures.write_atomically, iter(range(after))

    def failing(path, data):
        if next(calls, None) is None:
            raise error
        real(path, data)

    with monkeypatch.context() as patch, pytest.raises(type(error)) as caught:
        patch.setattr(captures, "write_atomically", failing)
        run(write(folder), folder)
    assert "motebench resume" in caught.value.__notes__[0]
    return Run.open(folder / "small")


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "disk full")])
def test_a_stopped_run_goes_on_from_its_last_capture(tmp_path, monkeypatch, unbroken, error):
    stopped = interrupted(tmp_path, monkeypatch, error)
    before = stored(tmp_path)
    assert before
    assert not (stopped.folder / "summary.csv").exists()
    assert "unfinished" in cli("report", stopped.folder).stderr
    resume_run(stopped, placement=ONE)
    assert summary(stopped) == unbroken
    assert before.items() <= stored(tmp_path).items()


def test_a_damaged_capture_is_named_and_taken_again(tmp_path, unbroken, caplog):
    done = run(write(tmp_path), tmp_path)
    victim = max(stored(tmp_path))
    data = bytearray(victim.read_bytes())
    data[len(data) // 2] ^= 1
    victim.write_bytes(data)
    with pytest.raises(MotebenchError, match=victim.name):
        reanalyse(done)
    resume_run(done, placement=ONE)
    assert victim.name in caplog.text
    assert summary(done) == unbroken


def test_a_changed_experiment_image_or_instrument_is_not_mixed_in(tmp_path, monkeypatch):
    stopped = interrupted(tmp_path, monkeypatch, KeyboardInterrupt())
    write(tmp_path, SMALL.replace("24", "25"))
    with pytest.raises(MotebenchError, match="experiment file"):
        resume_run(stopped)
    write(tmp_path)
    stopped.manifest.instruments["meter"] += " of another serial number"
    with pytest.raises(MotebenchError, match="an instrument has changed"):
        resume_run(stopped)
    stopped = Run.open(stopped.folder)
    stopped.manifest.testbed["targets"] = {"mica2-tinysec": {"flags": ["-O1"]}}
    with pytest.raises(MotebenchError, match="has changed"):
        resume_run(stopped)


def start_batch(folder):
    command = [MOTEBENCH, "batch", "plan.toml"]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, start_new_session=True)


def wait_for_captures(process, results, count):
    while process.poll() is None and len(stored(results)) < count:
        time.sleep(0.005)


@pytest.mark.parametrize("kills", [2, pytest.param(50, marks=pytest.mark.slow)])
def test_a_batch_that_is_killed_at_random_ends_with_the_same_summaries(tmp_path, kills):
    text = SMALL.replace("captures = 3", f"captures = {4 * kills}")
    files = [write(tmp_path, text, name) for name in ("first.toml", "second.toml")]
    write(tmp_path, '[[runs]]\nexperiments = ["first.toml", "second.toml"]\n', "plan.toml")
    results, chance, kept = tmp_path / "results", random.Random(1), {}
    for kill in range(kills):
        process = start_batch(tmp_path)
        if kill % 5 == 4:
            time.sleep(chance.uniform(0, 1.5))  # while it checks, or reads what it has
        else:
            wait_for_captures(process, results, len(kept) + chance.randrange(1, 16))
            time.sleep(chance.uniform(0, 0.02))
        process.kill()
        assert process.wait() == -signal.SIGKILL
        assert kept.items() <= stored(results).items()
        kept = stored(results)
    assert start_batch(tmp_path).wait() == 0
    assert kept.items() <= stored(results).items()
    assert len(stored(results)) == 2 * 4 * 4 * kills
    expected = summary(run(files[0], tmp_path / "unbroken", processes=None))
    for name in ("first", "second"):
        (only,) = runs_in(results / name)
        assert summary(only) == expected
    assert (tmp_path / "reports" / "index.html").exists()


def test_one_process_owns_a_batch_and_ctrl_c_stops_it_cleanly(tmp_path):
    write(tmp_path, SMALL.replace("captures = 3", "captures = 5000"))
    plan = write(tmp_path, '[[runs]]\nexperiments = "small.toml"\n', "plan.toml")
    process = start_batch(tmp_path)
    try:
        wait_for_captures(process, tmp_path / "results", 1)
        assert "in use" in cli("batch", plan, "--results", tmp_path / "results").stderr
        assert "in use" in cli("resume", tmp_path / "results" / "small").stderr
    finally:
        os.killpg(process.pid, signal.SIGTERM)
    assert process.wait(60) == 130
