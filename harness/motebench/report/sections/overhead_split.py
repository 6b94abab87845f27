"""What security adds to a packet's charge: more time on air, and computation."""

from collections.abc import Iterable, Iterator

from pydantic import Field

from motebench.analysis.uncertainty import Estimate
from motebench.experiment.levels import Level
from motebench.report.comparison import Comparison
from motebench.report.document import DASH, Block, Cell, Column, Table
from motebench.report.results import (
    PointResult,
    Results,
    distinguishing,
    estimate_cell,
    number_cell,
    title_of,
)
from motebench.report.section import BaseSection
from motebench.settings_file import Name

PARTS = ("Longer packet (%)", "Computation (%)", "Total (%)")
PERCENT = 0.01
_CAUSES = ("length", "computation")


class Section(BaseSection):
    relative_to: dict[Name, Level] = Field(default={"security": "none"})
    published: dict[Name, tuple[float, float]] = Field(default={})  # percentages, by `security`
    why: str = ""  # the reason for any difference from them

    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        names = distinguishing(points, ())
        rows = [
            [*(Cell(point.label(name)) for name in names), *self._cells(point, plain)]
            for point, plain in self._pairs(results, points)
        ]
        sides = ("ours", "paper") if self.published else ("ours",)
        columns = [Column((title_of(name),), numeric=False) for name in names]
        columns += [Column((part, side)) for part in PARTS for side in sides]
        if rows:
            yield Table(results.caption(self.caption, points), columns, rows)

    def comparisons(self, results: Results, points: list[PointResult]) -> Iterable[Comparison]:
        for point, plain in self._pairs(results, points):
            parts = zip(_CAUSES, _split(point, plain), self._quoted(point), strict=False)
            for cause, ours, quoted in parts:
                figure = f"Charge, increase from {cause}"
                yield Comparison(point, figure, "%", PERCENT, quoted * PERCENT, ours, why=self.why)

    def _pairs(
        self, results: Results, points: list[PointResult]
    ) -> Iterator[tuple[PointResult, PointResult]]:
        for point in points:
            if point.rows and (plain := results.counterpart(point, self.relative_to)):
                yield from [(point, plain)] if plain.rows else []

    def _quoted(self, point: PointResult) -> tuple[float, ...]:
        comparable = point.rows["charge"].published is not None
        return self.published.get(str(point.level("security")), ()) if comparable else ()

    def _cells(self, point: PointResult, plain: PointResult) -> list[Cell]:
        ours = [estimate_cell(part, PERCENT) for part in _split(point, plain)]
        if not self.published:
            return ours
        quoted = self._quoted(point)
        paper = map(number_cell, (*quoted, sum(quoted))) if quoted else [DASH] * 3
        return [cell for pair in zip(ours, paper, strict=True) for cell in pair]


def _split(point: PointResult, plain: PointResult) -> tuple[Estimate, Estimate, Estimate]:
    """The added time is charged at the plain packet's mean current. The rest is computation."""
    total = point.rows["charge"].estimate / plain.rows["charge"].estimate - 1.0
    longer = point.rows["duration"].estimate / plain.rows["duration"].estimate - 1.0
    return longer, total - longer, total
