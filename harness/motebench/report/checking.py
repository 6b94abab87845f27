"""Whether an experiment's report can be made, before anything is measured."""

from collections.abc import Iterator, Sequence

from motebench.errors import MotebenchError, unknown
from motebench.experiment.loading import LoadedExperiment, load_experiment
from motebench.experiment.points import Point, expand
from motebench.report.results import coordinates
from motebench.report.section import BaseSection
from motebench.report.sections import sections_of


def check_report(loaded: LoadedExperiment) -> None:
    """A misspelt level would drop its section, and so renumber the tables that a paper inputs."""
    sections, points = sections_of(loaded.experiment, loaded.origin), expand(loaded).points
    for quick in False, True:
        if any(_mistakes(sections, points)):  # perhaps about points that this run leaves out
            points += expand(load_experiment(loaded.origin, quick=quick)).points
    if mistake := next(_mistakes(sections, points), None):
        raise MotebenchError(f"{loaded.origin}: {mistake}")


def _mistakes(sections: Sequence[BaseSection], points: Sequence[Point]) -> Iterator[str]:
    known: dict[str, dict[int | str, None]] = {}
    for point in points:
        place = coordinates(point.task.target, point.task.name, point.traits | point.levels)
        for name, level in place.items():
            known.setdefault(name, {})[level] = None
    for number, section in enumerate(sections, 1):
        for key, name, level in section.selections():
            if name not in known:
                yield f"report[{number}].{key}: {unknown('name', name, known)}"
            elif level != "" and level not in known[name]:
                yield f"report[{number}].{key}: {unknown(name, level, known[name])}"
