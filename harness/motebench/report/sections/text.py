"""A heading and paragraphs alone."""

from collections.abc import Iterable

from motebench.report.document import Block
from motebench.report.results import PointResult, Results
from motebench.report.section import BaseSection


class Section(BaseSection):
    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        return ()
