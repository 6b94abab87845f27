"""A published figure beside ours: one line of the scorecard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from motebench.analysis.uncertainty import Estimate
from motebench.experiment.published import Published
from motebench.formatting import prefixed
from motebench.report.results import PointResult, Results, title_of
from motebench.units import PAIRED, unit_size


@dataclass(frozen=True)
class Comparison:
    """Values are in SI units, and `size` is that of `unit`. A point that failed has no `ours`."""

    point: PointResult
    figure: str
    unit: str
    size: float
    paper: float
    ours: Estimate | None
    plus_minus: float = 0.0
    cite: str = ""
    why: str = ""
    is_increase: bool = False
    mean_over: str = ""  # `point` then stands for all that differ from it in this factor alone


def published_comparisons(results: Results) -> Iterator[Comparison]:
    """Every figure of the `[[published]]` tables that has a point in this run."""
    for table in results.experiment.published:
        alike: dict[tuple[object, ...], list[Comparison]] = {}
        for point in results.points:
            place = {"target": point.entry.target, "task": point.entry.task, **point.entry.levels}
            applies = table.metric in point.rows or not point.rows  # or it failed
            if applies and (published := table.figure_for(place)):
                place.pop(table.mean_over, None)
                key = published.value, *place.items()
                alike.setdefault(key, []).append(_compared(results, point, published))
        for first, *rest in alike.values():
            ours = mean([each.ours for each in (first, *rest)])
            yield replace(first, ours=ours, mean_over=table.mean_over) if rest else first


def mean(estimates: Sequence[Estimate | None]) -> Estimate | None:
    """None unless all are there: the mean of those that are left would be another figure."""
    known = [estimate for estimate in estimates if estimate]
    return sum(known, Estimate(0.0)) / len(known) if 0 < len(known) == len(estimates) else None


def _compared(results: Results, point: PointResult, published: Published) -> Comparison:
    table, figure = published.table, title_of(published.table.metric)
    if table.relative_to:
        figure += ", increase"
        ours = results.increase(point, table.metric, table.relative_to)
    else:
        ours = point.rows[table.metric].estimate if table.metric in point.rows else None
    unit = table.unit if table.per == 1 else prefixed(published.value, table.si_unit)[0]
    return Comparison(
        point=point,
        figure=figure,
        unit=unit,
        size=unit_size(unit, table.si_unit),
        paper=published.value,
        ours=ours,
        plus_minus=published.plus_minus,
        cite=table.cite,
        why=table.why,
        is_increase=bool(table.relative_to) or table.metric in PAIRED,
    )
