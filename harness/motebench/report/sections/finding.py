"""A sentence worked out from the results, so that it stays true when they move."""

from collections.abc import Iterable

from pydantic import Field

from motebench.analysis.uncertainty import Estimate
from motebench.experiment.levels import Level
from motebench.report.document import Block, Paragraph
from motebench.report.results import (
    PointResult,
    Results,
    distinguishing,
    in_a_sentence,
    title_of,
)
from motebench.report.section import BaseSection, Shown, ShownMetric
from motebench.settings_file import Name, OneOrMore


class Section(BaseSection):
    subject: str = "Here"  # how the sentence begins
    show: ShownMetric = Shown(metric="net_energy")
    rows: OneOrMore[Name] = ()  # what to call a point by
    relative_to: dict[Name, Level] = Field(default={})

    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        points = [point for point in points if self.show.metric in point.rows]
        names = [*self.rows, *distinguishing(points, self.rows)] or ["task"]
        finding = (self._increases if self.relative_to else self._extremes)(results, points, names)
        return [Paragraph(f"{self.subject}, {finding}")] if finding else []

    @property
    def _quantity(self) -> str:
        return self.show.title or in_a_sentence(title_of(self.show.metric))

    def _increases(self, results: Results, points: list[PointResult], names: list[str]) -> str:
        parts, reference = [], None
        for point in points:
            if increase := results.increase(point, self.show.metric, self.relative_to):
                reference = results.counterpart(point, self.relative_to)
                parts.append(f"{_change(increase)} for {_called(point, names)}")
        if not reference:
            return ""
        base = reference.labels(self.relative_to)
        return f"{self._quantity} compared with {base} is {_listed(parts)}."

    def _extremes(self, results: Results, points: list[PointResult], names: list[str]) -> str:
        """A scheme with a warning is never named as the best."""
        ranked = sorted((p for p in points if not p.entry.warning), key=self._value)
        if len(ranked) < 2:
            return ""
        unit, size = self.show.unit_for(ranked)

        def described(point: PointResult) -> str:
            value = self._value(point) / size
            figure = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
            return f"{_called(point, names)}, at {figure} {unit}"

        best, second, worst = ranked[0], ranked[1], ranked[-1]
        gap = second.rows[self.show.metric].estimate - best.rows[self.show.metric].estimate
        text = f"the lowest {self._quantity} is that of {described(best)}. "
        text += f"Next is {described(second)}"
        text += ", which these figures cannot tell from it." if gap.low <= 0 else "."
        if worst is not second:
            text += f" The highest is {described(worst)}"
            lowest = self._value(best)
            text += f": {self._value(worst) / lowest:,.1f} times as much." if lowest > 0 else "."
        aside = dict.fromkeys(p.label("algorithm") for p in points if p.entry.warning)
        return f"{text} This leaves out {_listed(list(aside))}." if aside else text

    def _value(self, point: PointResult) -> float:
        return point.rows[self.show.metric].estimate.value


def _change(increase: Estimate) -> str:
    if increase.low <= 0 <= increase.high:
        return "not measurably different"
    share, side = 100 * abs(increase.value), "higher" if increase.value > 0 else "lower"
    return f"{share:,.0f}% {side}" if share >= 10 else f"{share:.2g}% {side}"


def _called(point: PointResult, names: list[str]) -> str:
    first, rest = point.labels(names[:1]), point.labels(names[1:])
    return f"{first} ({rest})" if first and rest else first or rest


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
