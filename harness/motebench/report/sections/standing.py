"""How far each algorithm can be trusted."""

from collections.abc import Iterable

from motebench.report.document import Block, Cell, Column, Table
from motebench.report.results import PointResult, Results, title_of
from motebench.report.section import BaseSection


class Section(BaseSection):
    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        name = "scheme" if all("scheme" in point.entry.levels for point in points) else "algorithm"
        standings = {p.label(name): p.entry.standing for p in points if p.entry.standing}
        columns = [
            Column((title_of(name),), numeric=False),
            Column(("Standing",), numeric=False, prose=True),
        ]
        rows = [[Cell(label), Cell(standing)] for label, standing in standings.items()]
        return [Table(self.caption or "Security standing.", columns, rows)] if rows else []
