"""How often an interval holds the truth, and how much wider it is than it need be."""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.result import Result
from motebench.analysis.uncertainty import CONFIDENCE
from motebench.experiment.loading import adjusted, one_task
from motebench.runner.running import run_experiment
from motebench.runner.workers import Placement
from motebench.testbed.spec import load_testbed

TRIALS = 1_000
METERS = ("infiniivision", "tektronix", "ds1000z", "34401a", "34465a", "dmm6500", "t7")
WORK = (
    ("mica2-tinysec", "radio.transmit", "energy"),
    ("telosb-tinyos", "skipjack.encrypt", "net_energy"),
)


def trial(seed: int) -> tuple[float, float]:
    """The error and the half-width, as fractions of the truth. The seed draws the errors."""
    target, task, metric = WORK[seed % len(WORK)]
    loaded = adjusted(one_task(target, task), {}, quick=False)
    testbed = load_testbed(meter=METERS[seed % len(METERS)])
    with TemporaryDirectory() as results:
        run = run_experiment(loaded, testbed, Path(results), seed, placement=Placement(1))
    run.raise_for_failures()
    (row,) = (row for row in run.rows if row.metric == metric)
    assert row.truth
    return abs(row.estimate.value / row.truth - 1), row.estimate.half_width / row.truth


def measure() -> list[Result]:
    with ProcessPoolExecutor() as pool:
        errors, widths = np.array(list(pool.map(trial, range(TRIALS), chunksize=10))).T
    used = errors / widths
    excess = {
        meter: 1 / float(np.quantile(used[index :: len(METERS)], CONFIDENCE))
        for index, meter in enumerate(METERS)
    }
    held = int((used <= 1).sum())
    detail = ", ".join(f"{meter} {ratio:.2f}" for meter, ratio in excess.items())
    return [
        Result(
            "Share of 99% intervals that hold the truth", held / TRIALS, 0.98, f"{held} of {TRIALS}"
        ),
        Result(
            "Width over what the errors need, worst meter", max(excess.values()), 1.5, detail, True
        ),
    ]
