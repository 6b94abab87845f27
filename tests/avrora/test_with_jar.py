"""Avrora beside our emulator. MOTEBENCH_AVRORA names the jar."""

import os

import pytest

from motebench.runner.running import reanalyse, resume_run
from motebench.runner.workers import Placement
from motebench.storage.run import Run
from support.runs import cli, figure, run, summary, write

JAR = os.environ.get("MOTEBENCH_AVRORA")
pytestmark = pytest.mark.skipif(not JAR, reason="MOTEBENCH_AVRORA names no jar")
EXPERIMENT = """\
[protocol]
captures = 3

[[points]]
targets = ["mica2-tinysec"]
tasks = ["skipjack.encrypt", "aes128.encrypt"]
factors = { variant = "asm" }

[[points]]
targets = ["mica2-tinysec"]
tasks = ["radio.transmit"]
factors = { security = "ae" }
"""


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("avrora")
    path = write(folder, EXPERIMENT)
    ours = run(path, folder)
    theirs = run(path, folder, kind="avrora", jar=JAR)
    assert not theirs.manifest.failures
    return ours, theirs


@pytest.mark.parametrize("task", ["skipjack.encrypt", "aes128.encrypt"])
def test_a_computation_agrees_to_the_cycle(runs, task):
    ours, theirs = (figure(r, "cycles", task=task).estimate for r in runs)
    assert (theirs.value, theirs.half_width) == (round(ours.value), 0)
    charges = figure(runs[0], "charge", task=task), figure(runs[1], "charge", task=task)
    assert charges[1].estimate.value == pytest.approx(charges[0].truth, rel=0.002)


def test_a_frame_reaches_the_peer_in_about_the_same_time(runs):
    ours, theirs = (figure(r, "duration", task="radio.transmit").estimate.value for r in runs)
    assert theirs == pytest.approx(ours, abs=0.0002)


def test_figures_have_no_instrument_errors_and_no_truth(runs):
    theirs = runs[1]
    assert theirs.manifest.instruments["simulator"].startswith("Avrora ")
    assert {(row.source, row.truth) for row in theirs.rows} == {("emulated", None)}
    assert all(source.freedom for row in theirs.rows for source in row.estimate.terms)


def test_a_lost_capture_is_taken_again_alike(runs):
    theirs, before = runs[1], summary(runs[1])
    next(theirs.point_folder(theirs.manifest.points[-1].id).glob("*.h5")).unlink()
    resume_run(Run.open(theirs.folder), placement=Placement(1))
    reanalyse(Run.open(theirs.folder))
    assert summary(theirs) == before


def test_the_report_counts_the_agreement(runs, tmp_path):
    assert cli("compare", runs[0].folder, runs[1].folder, "--reports", tmp_path).exit_code == 0
    assert "2 of 2 computations agree" in (tmp_path / "small-compared.html").read_text()
