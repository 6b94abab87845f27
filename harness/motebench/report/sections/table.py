"""A pivot table, with the published figures beside ours."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from pydantic import Field

from motebench.experiment.levels import Level
from motebench.report.document import DASH, Block, Cell, Column, Table
from motebench.report.results import (
    PointResult,
    Results,
    distinguishing,
    estimate_cell,
    grouped,
    number_cell,
    published_cell,
    title_of,
)
from motebench.report.section import BaseSection, Shown, ShownMetric
from motebench.settings_file import Name, OneOrMore

DEFAULT_METRICS = tuple(Shown(metric=m) for m in ("duration", "cycles", "energy", "net_energy"))


@dataclass(frozen=True)
class _Series:
    column: Column
    members: set[str]  # the points that belong under it
    cell: Callable[[PointResult], Cell]

    def cell_among(self, line: list[PointResult]) -> Cell:
        return next((self.cell(point) for point in line if point.entry.id in self.members), DASH)


class Section(BaseSection):
    rows: OneOrMore[Name] = ()  # whatever else tells the points apart is added
    columns: OneOrMore[Name] = ("target",)
    show: OneOrMore[ShownMetric] = DEFAULT_METRICS
    relative_to: dict[Name, Level] = Field(default={})
    rank_by: ShownMetric | None = None  # lowest first, by the first column that has a figure
    top: int | None = Field(default=None, ge=1)

    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        names = [*self.rows, *distinguishing(points, [*self.rows, *self.columns])] or ["task"]
        series = list(self._series(results, points))
        lines = list(grouped(points, names).values())
        if rank_by := self.rank_by:
            lines.sort(key=lambda line: _first_value(line, rank_by.metric))
        rows = [
            [*(_label_cell(line[0], n) for n in names), *(s.cell_among(line) for s in series)]
            for line in lines[: self.top]
        ]
        columns = [Column((title_of(name),), numeric=False) for name in names]
        caption = results.caption(self.caption or "One operation.", points)
        yield Table(caption, [*columns, *(s.column for s in series)], rows)

    def _series(self, results: Results, points: list[PointResult]) -> Iterator[_Series]:
        groups = grouped(points, self.columns).values()
        for group in groups:
            members = {point.entry.id for point in group}
            above = (group[0].labels(self.columns),) if len(groups) > 1 else ()
            for shown in self.show:
                if any(shown.metric in point.rows for point in points):
                    heading, size = shown.scale(points)
                    cells = _Cells(results, shown, size, self.relative_to)
                    if all(cells.paper(point) is DASH for point in group):
                        yield _Series(Column((*above, heading)), members, cells.ours)
                        continue
                    yield _Series(Column((*above, heading, "ours")), members, cells.ours)
                    yield _Series(Column((*above, heading, "paper")), members, cells.paper)


@dataclass(frozen=True)
class _Cells:
    results: Results
    shown: Shown
    size: float
    relative_to: dict[str, int | str]

    def ours(self, point: PointResult) -> Cell:
        if self.shown.relative:
            increase = self.results.increase(point, self.shown.metric, self.relative_to)
            return estimate_cell(increase, self.size, signed=True)
        row = point.rows.get(self.shown.metric)
        return estimate_cell(row.estimate if row else None, self.size)

    def paper(self, point: PointResult) -> Cell:
        over = self.relative_to if self.shown.relative else None
        if stated := self.results.published(point, self.shown.metric, over):
            return published_cell(stated, self.size)
        published = self.results.published(point, self.shown.metric)
        if published is None:
            return DASH
        reference = self.results.counterpart(point, self.relative_to)
        base = reference and self.results.published(reference, self.shown.metric)
        if not base or not base.value:
            return DASH
        increase = (published.value / base.value - 1) / self.size
        return replace(number_cell(increase), text=f"{increase:+.1f}".replace("-", "−"))


def _label_cell(point: PointResult, name: str) -> Cell:
    level = point.level(name)
    return Cell(point.label(name), value=level if isinstance(level, int) else None)


def _first_value(line: list[PointResult], metric: str) -> float:
    return next((p.rows[metric].estimate.value for p in line if metric in p.rows), math.inf)
