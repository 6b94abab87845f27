"""Expands an experiment's grids into points, refusing what cannot be run."""

import hashlib
import itertools
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from motebench.errors import MotebenchError, unknown
from motebench.experiment.loading import LoadedExperiment
from motebench.experiment.model import Experiment, Grid
from motebench.network.scenarios import find_scenario, is_scenario
from motebench.storage.manifest import OmittedEntry
from motebench.tasks import NotOnTarget, UserAlgorithm, complete_levels, find_task
from motebench.tasks.model import CPU_OF_TARGET, Code, Level, Task

MAX_POINTS = 5_000


@dataclass(frozen=True)
class Point:
    task: Task
    levels: dict[str, Level]
    code: Code

    @cached_property
    def id(self) -> str:
        """The same in every experiment, so a point's seeds do not depend on its neighbours."""
        key = json.dumps([self.task.target, self.task.name, sorted(self.levels.items())])
        return f"{self.task.target}.{self.task.name}.{hashlib.sha256(key.encode()).hexdigest()[:8]}"

    @property
    def traits(self) -> dict[str, str]:
        """Those of a symmetric algorithm."""
        found = {name: getattr(self.task, name, "") for name in ("kind", "cipher", "mode")}
        return {name: trait for name, trait in found.items() if trait}

    @property
    def label(self) -> str:
        levels = (f"{name}={level}" for name, level in self.levels.items())
        return " ".join((self.task.target, self.task.name, *levels))


@dataclass
class Expansion:
    points: list[Point] = field(default_factory=list)
    omitted: list[OmittedEntry] = field(default_factory=list)


def expand(loaded: LoadedExperiment) -> Expansion:
    """A cell that its target or task lacks is omitted; a name that nothing has is an error."""
    experiment = loaded.experiment
    _check_size(experiment.points, loaded.origin)
    own, whole = own_algorithms(loaded), Expansion()
    for number, grid in enumerate(experiment.points, 1):
        try:
            part = _expand_grid(grid, own)
        except MotebenchError as error:
            raise MotebenchError(f"{loaded.origin}: points[{number}].{error}") from None
        whole.points += part.points
        whole.omitted += part.omitted
    whole.points = list({point.id: point for point in whole.points}.values())
    _check_everything_is_used(loaded, whole)
    _check_one_kind(experiment, whole, loaded.origin)
    return whole


def own_algorithms(loaded: LoadedExperiment) -> list[UserAlgorithm]:
    try:
        tables = loaded.experiment.algorithms
        return [UserAlgorithm(**table.model_dump(exclude_defaults=True)) for table in tables]
    except MotebenchError as error:
        raise MotebenchError(f"{loaded.origin}: {error}") from None


def _check_size(grids: Sequence[Grid], origin: str) -> None:
    size = sum(math.prod(map(len, (g.targets, g.tasks, *g.factors.values()))) for g in grids)
    if size > MAX_POINTS:
        raise MotebenchError(f"{origin}: {size:,} points are over the limit of {MAX_POINTS:,}")


def _expand_grid(grid: Grid, own: Sequence[UserAlgorithm]) -> Expansion:
    expansion = Expansion()
    for target in grid.targets:
        if target not in CPU_OF_TARGET:
            raise MotebenchError(f"targets: {unknown('target', target, CPU_OF_TARGET)}")
    for name, target in itertools.product(grid.tasks, grid.targets):
        try:
            task = (
                find_scenario(name, target) if is_scenario(name) else find_task(name, target, own)
            )
        except NotOnTarget as error:
            omitted = OmittedEntry(target=target, task=name, levels={}, reason=str(error))
            expansion.omitted.append(omitted)
            continue
        except MotebenchError as error:
            raise MotebenchError(f"tasks: {error}") from None
        for given in _combinations(task, grid):
            _add_point(expansion, task, given)
    return expansion


def _combinations(task: Task, grid: Grid) -> Iterator[dict[str, Level]]:
    own = {factor.name for factor in task.factors}
    names = [name for name in grid.factors if name in own]
    for levels in itertools.product(*(grid.factors[name] for name in names)):
        yield dict(zip(names, levels, strict=True))


def _add_point(expansion: Expansion, task: Task, given: dict[str, Level]) -> None:
    try:
        levels = complete_levels(task, given)
        expansion.points.append(Point(task, levels, task.code(levels)))
    except MotebenchError as error:
        omitted = OmittedEntry(target=task.target, task=task.name, levels=given, reason=str(error))
        expansion.omitted.append(omitted)


def _check_one_kind(experiment: Experiment, whole: Expansion, origin: str) -> None:
    kinds = {is_scenario(point.task.name) for point in whole.points}
    if len(kinds) > 1:
        raise MotebenchError(f"{origin}: network tasks and metered tasks need separate files")
    if experiment.topology and kinds == {False}:
        raise MotebenchError(f"{origin}: topology: only network tasks have one")


def _check_everything_is_used(loaded: LoadedExperiment, whole: Expansion) -> None:
    """A level, task or factor that no point has is a mistake rather than a gap in a matrix."""
    origin = loaded.origin
    used = {(name, level) for point in whole.points for name, level in point.levels.items()}
    for omitted in whole.omitted:
        if not set(omitted.levels.items()) <= used:
            raise MotebenchError(f"{origin}: points.factors: {omitted.reason}")
    if not whole.points:
        raise MotebenchError(f"{origin}: points.tasks: {whole.omitted[0].reason}")
    names = sorted({name for name, _ in used})
    for number, grid in enumerate(loaded.experiment.points, 1):
        for name in grid.factors:
            if name not in names and name not in loaded.spare_factors:
                problem = unknown("factor", name, names)
                raise MotebenchError(f"{origin}: points[{number}].factors: {problem}")
