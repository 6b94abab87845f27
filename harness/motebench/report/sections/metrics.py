"""Every figure of every point, one to a line."""

from collections.abc import Iterable

from motebench.formatting import prefixed
from motebench.report.document import Block, Cell, Column, Table
from motebench.report.results import PointResult, Results, distinguishing, estimate_cell, title_of
from motebench.report.section import BaseSection


class Section(BaseSection):
    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        names = distinguishing(points, ()) or ["task"]
        rows = []
        for point in points:
            for metric, row in point.rows.items():
                unit, size = prefixed(row.estimate.value, row.unit)
                labels = Cell(point.labels(names)), Cell(title_of(metric))
                rows.append([*labels, estimate_cell(row.estimate, size), Cell(unit.strip("1"))])
        columns = [
            Column((head,), head == "Value") for head in ("Point", "Figure", "Value", "Unit")
        ]
        yield Table(results.caption(self.caption or "Every figure.", points), columns, rows)
