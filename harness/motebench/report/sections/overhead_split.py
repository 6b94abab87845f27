"""What security adds to a packet's charge: more time on air, and computation."""

from collections.abc import Iterable

from pydantic import Field

from motebench.experiment.levels import Level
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


class Section(BaseSection):
    relative_to: dict[Name, Level] = Field(default={"security": "none"})
    published: dict[Name, tuple[float, float]] = Field(default={})  # percentages, by `security`

    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        names = distinguishing(points, ())
        rows = [
            [*(Cell(point.label(name)) for name in names), *self._cells(point, plain)]
            for point in points
            if point.rows and (plain := results.counterpart(point, self.relative_to)) and plain.rows
        ]
        sides = ("ours", "paper") if self.published else ("ours",)
        columns = [Column((title_of(name),), numeric=False) for name in names]
        columns += [Column((part, side)) for part in PARTS for side in sides]
        if rows:
            yield Table(results.caption(self.caption, points), columns, rows)

    def _cells(self, point: PointResult, plain: PointResult) -> list[Cell]:
        """The added time is charged at the plain packet's mean current. The rest is computation."""
        total = point.rows["charge"].estimate / plain.rows["charge"].estimate - 1.0
        longer = point.rows["duration"].estimate / plain.rows["duration"].estimate - 1.0
        ours = [estimate_cell(part, PERCENT) for part in (longer, total - longer, total)]
        if not self.published:
            return ours
        quoted = self.published.get(str(point.level("security")))
        comparable = quoted and point.rows["charge"].published is not None
        paper = map(number_cell, (*quoted, sum(quoted))) if quoted and comparable else [DASH] * 3
        return [cell for pair in zip(ours, paper, strict=True) for cell in pair]
