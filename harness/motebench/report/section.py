"""What every kind of `[[report]]` table has in common."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from motebench.errors import unknown
from motebench.experiment.levels import Level
from motebench.formatting import prefixed
from motebench.report.comparison import Comparison
from motebench.report.document import Block, Heading, Paragraph
from motebench.report.results import PointResult, Results, title_of
from motebench.settings_file import Name, OneOrMore, Table
from motebench.units import REPORT_UNITS, unit_size


class Shown(Table):
    """A metric and the unit to show it in. Without a unit, the values pick one."""

    metric: Name
    unit: str = ""
    relative: bool = False  # as a percentage over the table's `relative_to` point
    relative_to: dict[Name, Level] = Field(default={})  # or over this one
    title: str = ""

    @model_validator(mode="after")
    def _converts(self) -> Self:
        if self.metric not in REPORT_UNITS:
            raise ValueError(unknown("metric", self.metric, REPORT_UNITS))
        unit_size(self.unit or REPORT_UNITS[self.metric], REPORT_UNITS[self.metric])
        return self

    def unit_for(self, points: Sequence[PointResult]) -> tuple[str, float]:
        """The unit, and its size in SI."""
        si_unit = REPORT_UNITS[self.metric]
        values = [abs(p.rows[self.metric].estimate.value) for p in points if self.metric in p.rows]
        unit = self.unit or prefixed(median(values or [1.0]), si_unit)[0]
        return unit, unit_size(unit, si_unit)

    def scale(self, points: Sequence[PointResult]) -> tuple[str, float]:
        """The heading with its unit, and that unit's size in SI."""
        if self.relative or self.relative_to:
            return f"{self.title or 'Increase'} (%)", 0.01
        title, (unit, size) = self.title or title_of(self.metric), self.unit_for(points)
        bare = unit in ("1", "operations", title.lower())
        return title if bare else f"{title} ({unit})", size


def _spelled_out(value: Any) -> Any:
    return {"metric": value} if isinstance(value, str) else value


ShownMetric = Annotated[Shown, BeforeValidator(_spelled_out)]


class BaseSection(Table):
    heading: str = ""
    text: OneOrMore[str] = ()  # paragraphs, before the table or figure
    caption: str = ""
    where: dict[Name, OneOrMore[Level]] = Field(default={})

    def blocks(self, results: Results) -> Iterator[Block]:
        """Nothing at all if the run has none of its points, as after a `--set`."""
        points = results.select(self.where)
        if any(point.rows for point in points):
            yield from [Heading(self.heading)] if self.heading else []
            yield from map(Paragraph, self.text)
            yield from self.content(results, points)

    def selections(self) -> Iterator[tuple[str, str, Level]]:
        """Each key that picks or groups points, with a name and a level, or "" for any."""
        for name, levels in self.where.items():
            yield from (("where", name, level) for level in levels)
        if "relative_to" in self.model_fields_set:
            for name, level in dict(self)["relative_to"].items():
                yield "relative_to", name, level
        for key in "rows", "columns", "series", "panels":
            yield from ((key, name, "") for name in getattr(self, key, ()))

    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        raise NotImplementedError

    def comparisons(self, results: Results, points: list[PointResult]) -> Iterable[Comparison]:
        """For the scorecard: published figures that the section holds itself."""
        return ()
