"""Figures from a paper, which reports set beside ours."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from pydantic import Field, StrictFloat, StrictInt, model_validator

from motebench.errors import unknown
from motebench.experiment.levels import Level, parse_level
from motebench.settings_file import Name, OneOrMore, Table
from motebench.units import REPORT_UNITS, unit_size


@dataclass(frozen=True)
class Published:
    """For one operation, in SI units; or an increase, as a fraction."""

    value: float
    plus_minus: float
    table: "PublishedTable"


class PublishedTable(Table):
    """Each figure is its levels of `by`, then its value, then perhaps its half-width."""

    metric: Name
    unit: str
    per: int = Field(default=1, ge=1)  # the number of operations that a value is for
    where: dict[Name, Level] = Field(default={})
    relative_to: dict[Name, Level] = Field(default={})  # the values are then increases over it
    by: OneOrMore[Name] = ()
    figures: OneOrMore[OneOrMore[StrictInt | StrictFloat | str]]
    mean_over: Name = ""  # a factor: the scorecard sets a value beside our mean over its levels
    cite: str = ""
    why: str = ""  # the reason for any difference from ours

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.metric not in REPORT_UNITS:
            raise ValueError(unknown("metric", self.metric, REPORT_UNITS))
        if self.relative_to and (self.unit, self.per) != ("%", 1):
            raise ValueError('an increase over `relative_to` has unit = "%", and no `per`')
        unit_size(self.unit, self.si_unit)
        for figure in self.figures:
            numbers = figure[len(self.by) :]
            if len(numbers) not in (1, 2) or any(isinstance(n, str) for n in numbers):
                wanted = ", ".join((*self.by, "value"))
                raise ValueError(f"the figure {list(figure)} is not [{wanted}] or [{wanted}, ±]")
            for level in figure[: len(self.by)]:
                parse_level(level)
        return self

    @property
    def si_unit(self) -> str:
        return "1" if self.relative_to else REPORT_UNITS[self.metric]

    def figure_for(self, point: Mapping[str, int | str]) -> Published | None:
        if any(point.get(name) != level for name, level in self.where.items()):
            return None
        scale = unit_size(self.unit, self.si_unit) / self.per
        wanted = [point.get(name) for name in self.by]
        for figure in self.figures:
            if [parse_level(level) for level in figure[: len(wanted)]] == wanted:
                value, plus_minus, *_ = (*figure[len(wanted) :], 0)
                return Published(float(value) * scale, abs(float(plus_minus)) * scale, self)
        return None
