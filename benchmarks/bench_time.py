"""Planning against Margi et al.'s fixed 10 sets of 100, on their meter at 60 readings a second."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.result import Result
from motebench.experiment.loading import load_experiment
from motebench.experiment.model import Protocol
from motebench.runner.running import run_experiment, stored_experiment
from motebench.storage.run import Run
from motebench.testbed.spec import MeterSpec, Testbed

MARGIS_BENCH = Testbed(meter=MeterSpec(model="34401a", options={"nplc": 1}))
FIXED = Protocol(captures=10, repeat=100)
PLANNED = Protocol(captures=3, precision="published")


def run_with(protocol: Protocol, results: Path) -> Run:
    loaded = load_experiment("os_ciphers")
    experiment = loaded.experiment.model_copy(update={"protocol": protocol})
    return run_experiment(replace(loaded, experiment=experiment), MARGIS_BENCH, results)


def worst_scatter(run: Run) -> float:
    """Our relative scatter over the paper's, whose intervals cover nothing else."""
    experiment, ratios = stored_experiment(run), []
    for row in run.rows:
        if paper := experiment.published_for(row.target, row.task, row.levels, row.metric):
            ours = row.estimate.budget().get("scatter", 0.0) / row.estimate.value
            ratios.append(ours / (paper.plus_minus / paper.value))
    return max(ratios)


def measure() -> list[Result]:
    with TemporaryDirectory() as results:
        fixed, planned = (run_with(protocol, Path(results)) for protocol in (FIXED, PLANNED))
    planned.raise_for_failures()
    ours_s, theirs_s = planned.manifest.bench_s, fixed.manifest.bench_s
    detail = (
        f"{ours_s:.0f} s against {theirs_s:.0f} s; the fixed protocol gives no figure for "
        f"{len(fixed.manifest.failures)} points, whose windows are under one reading"
    )
    return [
        Result("Bench time over the fixed protocol's", ours_s / theirs_s, 0.5, detail, True),
        Result(
            "Scatter over Table II's, worst entry", worst_scatter(planned), 1, "os_ciphers", True
        ),
    ]
