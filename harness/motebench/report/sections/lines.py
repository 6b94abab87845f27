"""A metric against a numeric factor: one line a series, one panel a group."""

from collections.abc import Iterable
from typing import Any

from motebench.report.document import Block, Figure
from motebench.report.plotting import MARKERS, as_svg, colour, drawing, use_log_scale
from motebench.report.results import PointResult, Results, distinguishing, grouped, title_of
from motebench.report.section import BaseSection, Shown, ShownMetric
from motebench.settings_file import Name, OneOrMore

PANELS_ACROSS = 3


class Section(BaseSection):
    x: Name
    x_title: str = ""
    show: ShownMetric = Shown(metric="net_energy")
    panels: OneOrMore[Name] = ("target",)
    log: bool = False

    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        points = [
            p for p in points if self.show.metric in p.rows and isinstance(p.level(self.x), int)
        ]
        if not points:
            return
        names = distinguishing(points, [self.x, *self.panels]) or ["task"]
        styles = {key: index for index, key in enumerate(grouped(points, names))}
        panels = list(grouped(points, self.panels).values())
        across, down = min(len(panels), PANELS_ACROSS), -(-len(panels) // PANELS_ACROSS)
        heading, size = self.show.scale(points)
        with drawing(0.4 + 2.3 * down + 0.17 * (len(styles) // 3)) as figure:
            legend = {}
            for number, panel in enumerate(panels):
                axes = figure.add_subplot(down, across, number + 1)
                for key, line in grouped(panel, names).items():
                    legend[line[0].labels(names)] = self._draw(
                        axes, results, line, size, styles[key]
                    )
                axes.set_xlabel(self.x_title or title_of(self.x))
                axes.set_ylabel("" if number % across else heading)
                axes.set_title(panel[0].labels(self.panels) if len(panels) > 1 else "")
                axes.grid()
                if self.log:
                    use_log_scale(axes.yaxis)
            figure.legend(legend.values(), legend, loc="outside upper center", ncols=3)
            caption = self.caption or f"{heading} against {self.x}."
            if any(results.published(point, self.show.metric) for point in points):
                caption += " Hollow marks are the published figures."
            yield Figure(results.caption(caption, points), as_svg(figure))

    def _draw(
        self, axes: Any, results: Results, line: list[PointResult], size: float, style: int
    ) -> Any:
        line = sorted(line, key=lambda point: int(point.level(self.x) or 0))
        look = {"color": colour(style), "marker": MARKERS[style % len(MARKERS)]}
        for point in line:
            if published := results.published(point, self.show.metric):
                value = published.value / size
                axes.plot(point.level(self.x), value, markerfacecolor="white", markersize=5, **look)
        estimates = [point.rows[self.show.metric].estimate for point in line]
        return axes.errorbar(
            [point.level(self.x) for point in line],
            [estimate.value / size for estimate in estimates],
            [estimate.half_width / size for estimate in estimates],
            elinewidth=0.6,
            **look,
        )
