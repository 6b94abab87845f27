"""A pivot table, with the published figures beside ours."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from pydantic import Field, model_validator

from motebench.experiment.levels import Level
from motebench.report.document import DASH, Block, Cell, Column, Table
from motebench.report.results import (
    PointResult,
    Results,
    distinguishing,
    estimate_cell,
    grouped,
    in_a_sentence,
    nested,
    number_cell,
    published_cell,
    title_of,
)
from motebench.report.section import BaseSection, Shown, ShownMetric
from motebench.settings_file import Name, OneOrMore
from motebench.units import PAIRED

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

    @model_validator(mode="after")
    def _has_a_reference(self) -> Self:
        if not self.relative_to and any(s.relative and not s.relative_to for s in self.show):
            raise ValueError("`relative = true` needs `relative_to`")
        return self

    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        names = [*self.rows, *distinguishing(points, [*self.rows, *self.columns])] or ["task"]
        series = list(self._series(results, points))
        lines = nested(points, names)
        if rank_by := self.rank_by:
            lines.sort(key=lambda line: _first_value(line, rank_by.metric))
        rows = [
            [*(_label_cell(line[0], n) for n in names), *(s.cell_among(line) for s in series)]
            for line in lines[: self.top]
        ]
        columns = [Column((title_of(name),), numeric=False) for name in names]
        if rank_by:
            columns.insert(0, Column(("Rank",)))
            rows = [[Cell(str(rank), value=rank), *row] for rank, row in enumerate(rows, 1)]
        caption = self.caption or _default_caption(points, names)
        if self._has_one_heading(points):
            caption = f"{self.show[0].scale(points)[0]}. {caption}"
        caption += _unnamed_warning(points, [*names, *_varying(points, self.columns)])
        columns += [each.column for each in series]
        depth = 0 if rank_by else len(names) - 1
        yield Table(results.caption(caption, points), columns, rows, nested=depth)

    def _has_one_heading(self, points: list[PointResult]) -> bool:
        """Then the caption gives it, in place of every column."""
        return len(self.show) == 1 and len(grouped(points, self.columns)) > 2

    def _series(self, results: Results, points: list[PointResult]) -> Iterator[_Series]:
        varying = _varying(points, self.columns)
        for group in nested(points, self.columns):
            members = {point.entry.id for point in group}
            above = tuple(group[0].labels([name]) or "–" for name in varying)
            for shown in self.show:
                among = group if shown.metric in PAIRED else points  # a baseline has none
                if any(shown.metric in point.rows for point in among):
                    heading, size = shown.scale(points)
                    over = shown.relative_to or (self.relative_to if shown.relative else {})
                    cells = _Cells(results, shown, size, over)
                    heads = above if self._has_one_heading(points) else (*above, heading)
                    if all(cells.paper(point) is DASH for point in group):
                        yield _Series(Column(heads), members, cells.ours)
                        continue
                    yield _Series(Column((*heads, "ours")), members, cells.ours)
                    yield _Series(Column((*heads, "paper")), members, cells.paper)


@dataclass(frozen=True)
class _Cells:
    results: Results
    shown: Shown
    size: float
    relative_to: dict[str, int | str]  # empty for the figures themselves

    def ours(self, point: PointResult) -> Cell:
        if self.relative_to:
            increase = self.results.increase(point, self.shown.metric, self.relative_to)
            return estimate_cell(increase, self.size, signed=True)
        row = point.rows.get(self.shown.metric)
        return estimate_cell(row.estimate if row else None, self.size)

    def paper(self, point: PointResult) -> Cell:
        if stated := self.results.published(point, self.shown.metric, self.relative_to):
            return published_cell(stated, self.size)
        published = self.results.published(point, self.shown.metric)
        if published is None:
            return DASH
        reference = self.results.counterpart(point, self.relative_to)
        base = reference and self.results.published(reference, self.shown.metric)
        if not base or not base.value:
            return DASH
        return number_cell((published.value / base.value - 1) / self.size, signed=True)


def _default_caption(points: list[PointResult], shown: list[str]) -> str:
    """It gives what the points have in common, since no row or column does."""
    factors = (name for point in points for name in point.entry.levels)
    names = dict.fromkeys(("target", *_naming_the_task(points, shown), *factors))
    common = []
    for name in (name for name in names if name not in shown):
        having = [point for point in points if point.level(name) is not None]
        if len(grouped(having, [name])) == 1:
            common.append(f"{in_a_sentence(title_of(name))}: {having[0].label(name)}")
    return f"One operation, with {'; '.join(common)}." if common else "One operation."


def _naming_the_task(points: list[PointResult], shown: list[str]) -> list[str]:
    if "task" in shown or len(grouped(points, ["task"])) == 1:
        return ["task"]
    if "algorithm" in shown or len(grouped(points, ["algorithm"])) == 1:
        return ["algorithm", "operation"]
    parts = [name for name in ("mode", "cipher") if all(point.level(name) for point in points)]
    return [*parts, "operation"]


def _varying(points: list[PointResult], names: Iterable[str]) -> list[str]:
    return [name for name in names if len(grouped(points, [name])) > 1]


def _unnamed_warning(points: list[PointResult], names: list[str]) -> str:
    """For a table whose rows and columns would not show it."""
    unmarked = [p for p in points if p.entry.warning and not any(map(p.carries_warning, names))]
    labels = (p.label("scheme" if "scheme" in p.entry.levels else "algorithm") for p in unmarked)
    return f" These include {', '.join(dict.fromkeys(labels))}." if unmarked else ""


def _label_cell(point: PointResult, name: str) -> Cell:
    level = point.level(name)
    return Cell(point.label(name), value=level if isinstance(level, int) else None)


def _first_value(line: list[PointResult], metric: str) -> float:
    return next((p.rows[metric].estimate.value for p in line if metric in p.rows), math.inf)
