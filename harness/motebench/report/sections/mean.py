"""A metric averaged over the levels of a factor, whose points have independent seeds."""

from collections.abc import Iterable
from statistics import fmean

from motebench.analysis.uncertainty import Estimate
from motebench.report.document import DASH, Block, Cell, Column, Table
from motebench.report.results import (
    PointResult,
    Results,
    distinguishing,
    estimate_cell,
    grouped,
    number_cell,
    title_of,
)
from motebench.report.section import BaseSection, Shown, ShownMetric
from motebench.settings_file import Name, OneOrMore


class Section(BaseSection):
    over: Name
    show: OneOrMore[ShownMetric]

    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        points = [p for p in points if any(shown.metric in p.rows for shown in self.show)]
        if not points:
            return
        names = distinguishing(points, [self.over])
        columns = [Column((title_of(name),), numeric=False) for name in (*names, self.over)]
        for shown in self.show:
            columns += [Column((shown.scale(points)[0], whose)) for whose in ("ours", "paper")]
        rows = []
        for line in grouped(points, names).values():
            row = [Cell(line[0].label(name)) for name in names]
            row.append(Cell(", ".join(point.label(self.over) for point in line)))
            for shown in self.show:
                row += _means(results, line, shown, shown.scale(points)[1])
            rows.append(row)
        yield Table(
            results.caption(self.caption or f"Mean over {self.over}.", points), columns, rows
        )


def _means(results: Results, line: list[PointResult], shown: Shown, size: float) -> list[Cell]:
    ours = [point.rows[shown.metric].estimate for point in line if shown.metric in point.rows]
    papers = [paper.value for point in line if (paper := results.published(point, shown.metric))]
    whole = len(ours) == len(line)
    return [
        estimate_cell(sum(ours, Estimate(0.0)) / len(ours) if whole else None, size, signed=True),
        number_cell(fmean(papers) / size, signed=True) if len(papers) == len(line) else DASH,
    ]
