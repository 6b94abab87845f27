"""A published figure beside ours: one line of the scorecard."""

from collections.abc import Iterator
from dataclasses import dataclass

from motebench.analysis.uncertainty import Estimate
from motebench.experiment.published import Published
from motebench.formatting import prefixed
from motebench.report.results import PointResult, Results, title_of
from motebench.units import unit_size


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


def published_comparisons(results: Results) -> Iterator[Comparison]:
    """Every figure of the `[[published]]` tables that has a point in this run."""
    for table in results.experiment.published:
        for point in results.points:
            place = {"target": point.entry.target, "task": point.entry.task, **point.entry.levels}
            if published := table.figure_for(place):
                yield _compared(results, point, published)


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
        is_increase=bool(table.relative_to),
    )
