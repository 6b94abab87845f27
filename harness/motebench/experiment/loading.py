"""Reads an experiment, and applies the command line's overrides to it."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from motebench.errors import MotebenchError
from motebench.experiment.bundled import locate
from motebench.experiment.levels import parse_level
from motebench.experiment.model import Experiment, Grid
from motebench.paths import EXPERIMENTS
from motebench.settings_file import load, validate

QUICK_CAPTURES = 3
Overrides = Mapping[str, Sequence[int | str]]


@dataclass(frozen=True)
class LoadedExperiment:
    experiment: Experiment
    origin: str  # a bundled name or an absolute path
    sha256: str = ""  # of the file
    quick: bool = False
    spare_factors: frozenset[str] = frozenset()  # the file's, which tasks set instead may lack

    @property
    def name(self) -> str:
        return folder_name(self.experiment.name)


def folder_name(name: str) -> str:
    """A user's name never chooses a path: only plain letters and digits of it are kept."""
    plain = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_-")[:60]
    if plain and plain == name:
        return name
    return f"{plain or 'experiment'}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def load_experiment(
    name: str, overrides: Overrides | None = None, quick: bool = False
) -> LoadedExperiment:
    path = locate(name)
    experiment = load(Experiment, path)
    experiment = experiment.model_copy(update={"name": experiment.name or path.stem})
    origin = path.stem if path.parent == EXPERIMENTS else str(path.absolute())
    loaded = LoadedExperiment(experiment, origin, hashlib.sha256(path.read_bytes()).hexdigest())
    return adjusted(loaded, overrides or {}, quick)


def one_task(target: str, task: str) -> LoadedExperiment:
    """The experiment behind `motebench measure`."""
    data = {"name": "measure", "points": {"targets": target, "tasks": task}}
    return LoadedExperiment(validate(Experiment, data, "measure"), "measure")


def adjusted(loaded: LoadedExperiment, overrides: Overrides, quick: bool) -> LoadedExperiment:
    experiment = loaded.experiment
    protocol = experiment.protocol
    if quick:
        captures = min(QUICK_CAPTURES, protocol.captures)
        protocol = protocol.model_copy(update={"captures": captures, "precision": None})
    grids = tuple(_overridden(grid, overrides, quick) for grid in experiment.points)
    narrowed = "task" in overrides or "target" in overrides
    spare = {name for grid in grids for name in grid.factors if narrowed and name not in overrides}
    experiment = experiment.model_copy(update={"protocol": protocol, "points": grids})
    return replace(loaded, experiment=experiment, quick=quick, spare_factors=frozenset(spare))


def _overridden(grid: Grid, overrides: Overrides, quick: bool) -> Grid:
    factors = dict(overrides)
    data = {
        "targets": factors.pop("target", grid.targets),
        "tasks": factors.pop("task", grid.tasks),
        "factors": grid.factors | (grid.quick if quick else {}) | factors,
    }
    return validate(Grid, data, "--set")


def parse_overrides(settings: Iterable[str]) -> dict[str, list[int | str]]:
    """Each setting is `FACTOR=A,B`."""
    overrides: dict[str, list[int | str]] = {}
    for setting in settings:
        name, _, text = setting.partition("=")
        levels = [parse_level(level) for level in re.split("[,;]", text) if level.strip()]
        if not name.strip() or not levels:
            raise MotebenchError(f"--set {setting!r}: write it as FACTOR=A,B")
        overrides.setdefault(name.strip().lower(), []).extend(levels)
    return overrides
