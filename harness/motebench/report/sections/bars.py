"""Horizontal bars with intervals, and a mark for each published figure."""

from collections.abc import Iterable
from typing import Any

from motebench.report.document import Block, Figure
from motebench.report.plotting import add_legend, as_svg, colour, drawing, use_log_scale
from motebench.report.results import Key, PointResult, Results, distinguishing, grouped
from motebench.report.section import BaseSection, Shown, ShownMetric
from motebench.settings_file import Name, OneOrMore

MOST_BARS = 60


class Section(BaseSection):
    show: ShownMetric = Shown(metric="net_energy")
    rows: OneOrMore[Name] = ()  # whatever else tells the points apart is added
    series: OneOrMore[Name] = ("target",)
    log: bool = False

    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        points = [point for point in points if self.show.metric in point.rows]
        if not 2 <= len(points) <= MOST_BARS:
            return
        names = [*self.rows, *distinguishing(points, [*self.rows, *self.series])] or ["task"]
        lines, groups = grouped(points, names), list(grouped(points, self.series).values())
        heading, size = self.show.scale(points)
        with drawing(0.9 + len(lines) * (0.07 + 0.105 * len(groups))) as figure:
            axes = figure.add_subplot()
            thickness = 0.8 / len(groups)
            for index, group in enumerate(groups):
                offset = (index + 0.5) * thickness - 0.4
                places = {key: number + offset for number, key in enumerate(lines)}
                self._draw(axes, {places[p.key(names)]: p for p in group}, size, thickness, index)
                self._mark_published(axes, results, group, names, places, size)
            if self.log:
                use_log_scale(axes.xaxis)
            axes.set_yticks(range(len(lines)), [line[0].labels(names) for line in lines.values()])
            axes.set(xlabel=heading, ylim=(len(lines) - 0.5, -0.5))
            axes.tick_params(axis="y", length=0)
            axes.grid(axis="x")
            legend = dict(zip(*reversed(axes.get_legend_handles_labels()), strict=True))
            add_legend(figure, legend)
            yield Figure(results.caption(self.caption or f"{heading}.", points), as_svg(figure))

    def _draw(
        self, axes: Any, placed: dict[float, PointResult], size: float, thickness: float, index: int
    ) -> None:
        estimates = [point.rows[self.show.metric].estimate for point in placed.values()]
        axes.barh(
            list(placed),
            [estimate.value / size for estimate in estimates],
            thickness * 0.92,
            xerr=[estimate.half_width / size for estimate in estimates],
            error_kw={"elinewidth": 0.7},
            color=colour(index),
            label=next(iter(placed.values())).labels(self.series),
        )

    def _mark_published(
        self,
        axes: Any,
        results: Results,
        group: list[PointResult],
        names: list[str],
        places: dict[Key, float],
        size: float,
    ) -> None:
        for point in group:
            if published := results.published(point, self.show.metric):
                at = published.value / size, places[point.key(names)]
                axes.plot(*at, "D", color="black", markerfacecolor="white", label="Published")
