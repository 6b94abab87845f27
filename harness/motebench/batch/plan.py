"""A plan file, and the checks of all that it names before anything is measured."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from motebench.errors import MotebenchError
from motebench.experiment.bundled import locate
from motebench.experiment.levels import Level
from motebench.experiment.loading import LoadedExperiment, load_experiment
from motebench.paths import EXPERIMENTS
from motebench.report.checking import check_report
from motebench.settings_file import FilePath, Name, OneOrMore, Table, load
from motebench.testbed.spec import Testbed, load_testbed

PLANS = EXPERIMENTS / "plans"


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
