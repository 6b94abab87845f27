"""A plan file, and the checks of all that it names before anything is measured."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from motebench.errors import MotebenchError
from motebench.experiment.bundled import locate
from motebench.experiment.levels import Level
from motebench.experiment.loading import LoadedExperiment, load_experiment
from motebench.paths import EXPERIMENTS
from motebench.report.checking import check_report
from motebench.runner.preparation import Prepared
from motebench.settings_file import FilePath, Name, OneOrMore, Table, load
from motebench.storage.run import runs_in
from motebench.testbed.spec import Testbed, load_testbed

PLANS = EXPERIMENTS / "plans"
CAPTURE_BYTES = 200_000  # an upper figure: five records that hardly compress
FIRST_GUESS_S = {"emulated": 0.05, "measured": 4.0}  # a capture, before any run has been timed


class Step(Table):
    """Each of `experiments` on one testbed."""

    experiments: OneOrMore[str] = Field(min_length=1)
    testbed: FilePath | None = None
    meter: Name | None = None
    set: dict[Name, OneOrMore[Level]] = Field(default={})
    seed: int = Field(default=0, ge=0)
    quick: bool = False


class Plan(Table):
    runs: OneOrMore[Step] = Field(min_length=1, max_length=1000)


@dataclass(frozen=True)
class Entry:
    loaded: LoadedExperiment
    testbed: Testbed
    seed: int


def locate_plan(name: str) -> Path:
    return locate(name, "plan", PLANS)


def load_plan(path: Path, testbed: Path | None = None, quick: bool = False) -> list[Entry]:
    """`testbed` serves the steps that name none."""
    entries = []
    for number, step in enumerate(load(Plan, path).runs, 1):
        try:
            bench = load_testbed(step.testbed or testbed, step.meter)
            for name in step.experiments:
                file = str(path.parent / name) if name.lower().endswith(".toml") else name
                loaded = load_experiment(file, step.set, step.quick or quick)
                check_report(loaded)
                entries.append(Entry(loaded, bench, step.seed))
        except (MotebenchError, OSError) as error:
            raise MotebenchError(f"{path}: runs[{number}]: {error}") from None
    return entries


def check_disk(prepared: Sequence[Prepared], results: Path) -> None:
    results.mkdir(parents=True, exist_ok=True)
    needed = CAPTURE_BYTES * sum(each.first_captures for each in prepared)
    free = shutil.disk_usage(results).free
    if free < needed:
        raise MotebenchError(
            f"{results} has {free / 1e6:,.0f} MB free, and this batch may need {needed / 1e6:,.0f}"
        )


def estimate_s(prepared: Prepared, results: Path) -> float:
    """From the last run of this experiment on a testbed of the same kind, if there is one."""
    source = prepared.testbed.source
    for run in reversed(runs_in(results / prepared.loaded.name)):
        past = run.manifest
        if run.finished and past.source == source and past.quick == prepared.loaded.quick:
            return past.wall_s * len(prepared.points) / len(past.points)
    return FIRST_GUESS_S[source] * prepared.first_captures
