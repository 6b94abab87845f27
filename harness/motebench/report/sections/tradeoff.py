"""One metric against another, with the points that nothing beats on both."""

import math
from collections.abc import Iterable
from typing import Any

from motebench.report.document import Block, Figure
from motebench.report.plotting import add_legend, as_svg, drawing, look, panel_grid, panel_rows
from motebench.report.results import PointResult, Results, distinguishing, grouped
from motebench.report.section import BaseSection, Shown, ShownMetric
from motebench.settings_file import Name, OneOrMore

Place = tuple[float, float]


class Section(BaseSection):
    x: ShownMetric = Shown(metric="rom")
    show: ShownMetric = Shown(metric="net_energy")
    series: OneOrMore[Name] = ()  # whatever else tells the points apart, but `variant`, is added
    panels: OneOrMore[Name] = ("target",)

    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        points = [p for p in points if self.x.metric in p.rows and self.show.metric in p.rows]
        if len(points) < 2:
            return
        given = [*self.series, *self.panels, "variant"]
        names = [*self.series, *distinguishing(points, given)] or ["task"]
        series, panels = grouped(points, names), list(grouped(points, self.panels).values())
        (x_heading, x_size), (heading, size) = self.x.scale(points), self.show.scale(points)
        sizes, styles = (x_size, size), {key: index for index, key in enumerate(series)}
        with drawing(0.4 + 2.0 * panel_rows(panels) + 0.06 * len(series)) as figure:
            for axes, panel in zip(panel_grid(figure, len(panels), heading), panels, strict=True):
                self._draw(axes, {p.entry.id: styles[p.key(names)] for p in panel}, panel, sizes)
                axes.set(xlabel=x_heading, title=panel[0].labels(self.panels) if panels[1:] else "")
            keys = {
                same[0].labels(names): axes.plot([], [], ls="", ms=5, **look(styles[key]))[0]
                for key, same in series.items()
            }
            add_legend(figure, keys)
            yield Figure(self._caption(results, points, heading, x_heading), as_svg(figure))

    def _caption(self, results: Results, points: list[PointResult], y: str, x: str) -> str:
        parts = [self.caption or f"{y} against {x}."]
        if len(grouped(points, ["variant"])) > 1:
            parts.append("Hollow marks are C, and solid ones assembly.")
        parts.append("The grey line joins the points that no other beats on both axes")
        parts[-1] += ", broken schemes aside." if any(p.entry.warning for p in points) else "."
        return results.caption(" ".join(parts), points, intervals=False)

    def _draw(
        self, axes: Any, styles: dict[str, int], panel: list[PointResult], sizes: Place
    ) -> None:
        def place(point: PointResult) -> Place:
            x, y = (point.rows[shown.metric].estimate.value for shown in (self.x, self.show))
            return x / sizes[0], y / sizes[1]

        if front := frontier(place(point) for point in panel if not point.entry.warning):
            axes.step(*zip(*front, strict=True), where="post", color="#b5b5b5", lw=1.4)
        for point in panel:
            hollow = {"markerfacecolor": "white"} if point.level("variant") == "c" else {}
            axes.plot(*place(point), ms=5, **look(styles[point.entry.id]), **hollow)
        axes.update_datalim([(0, 0)])
        axes.margins(0.08)
        axes.set(xlim=(0, None), ylim=(0, None))


def frontier(places: Iterable[Place]) -> list[Place]:
    front, lowest = [], math.inf
    for x, y in sorted(places):
        if y < lowest:
            front.append((x, y))
            lowest = y
    return front
