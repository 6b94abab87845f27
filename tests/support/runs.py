"""Small experiments, and the command line as a user calls it."""

import sys
from pathlib import Path

from typer.testing import CliRunner

from motebench.cli import application
from motebench.experiment.loading import load_experiment
from motebench.runner.running import run_experiment
from motebench.runner.workers import Placement
from motebench.testbed.spec import Testbed

MOTEBENCH = str(Path(sys.executable).with_name("motebench"))
METERS = ["infiniivision", "tektronix", "ds1000z", "34401a", "34465a", "dmm6500", "t7"]
SMALL = """\
title = "Small"

[protocol]
captures = 3

[[points]]
targets = ["mica2-tinysec"]
tasks = ["skipjack.encrypt", "cmac-skipjack.tag"]
factors = { payload = [8, 24] }
"""


def write(folder, text=SMALL, name="small.toml"):
    path = folder / name
    path.write_text(text)
    return path


def run(experiment, results, seed=0, processes=1, overrides=None, quick=False, **testbed):
    loaded = load_experiment(str(experiment), overrides, quick)
    bench = Testbed.model_validate(testbed)
    return run_experiment(loaded, bench, results, seed, placement=Placement(processes))


def cli(*arguments):
    """Any exception but a clean exit fails the test, since the user would see its traceback."""
    return CliRunner().invoke(application(), list(map(str, arguments)), catch_exceptions=False)


def figure(run, metric, **where):
    (row,) = (
        row
        for row in run.rows
        if row.metric == metric
        and where.items() <= {"target": row.target, "task": row.task, **row.levels}.items()
    )
    return row


def missed(run):
    """The rows whose interval does not hold the truth."""
    known = [row for row in run.rows if row.truth is not None]
    assert known
    assert not run.manifest.failures
    return [row for row in known if not row.estimate.low <= row.truth <= row.estimate.high]


def summary(run):
    return (run.folder / "summary.csv").read_bytes()
