"""A metric against a numeric factor: one line a series, one panel a group."""

from collections.abc import Iterable
from typing import Any

from motebench.report.document import Block, Figure
from motebench.report.plotting import (
    add_legend,
    as_svg,
    drawing,
    look,
    panel_grid,
    panel_rows,
    use_log_scale,
)
from motebench.report.results import PointResult, Results, distinguishing, grouped, title_of
from motebench.report.section import BaseSection, Shown, ShownMetric
from motebench.settings_file import Name, OneOrMore


class Section(BaseSection):
    x: Name
    x_title: str = ""
    show: ShownMetric = Shown(metric="net_energy")
    series: OneOrMore[Name] = ()  # whatever else tells the points apart is added
    panels: OneOrMore[Name] = ("target",)
    log: bool = False

    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        points = [
            p for p in points if self.show.metric in p.rows and isinstance(p.level(self.x), int)
        ]
        if not points:
            return
        names = [*self.series, *distinguishing(points, [self.x, *self.series, *self.panels])]
        names = names or ["task"]
        styles = {key: index for index, key in enumerate(grouped(points, names))}
        panels = list(grouped(points, self.panels).values())
        heading, size = self.show.scale(points)
        with drawing(0.4 + 2.0 * panel_rows(panels) + 0.06 * len(styles)) as figure:
            legend = {}
            for axes, panel in zip(panel_grid(figure, len(panels), heading), panels, strict=True):
                for key, line in grouped(panel, names).items():
                    legend[line[0].labels(names)] = self._draw(
                        axes, results, line, size, styles[key]
                    )
                axes.locator_params(axis="x", integer=True)
                axes.set_xlabel(self.x_title or title_of(self.x))
                axes.set_title(panel[0].labels(self.panels) if len(panels) > 1 else "")
                if self.log:
                    use_log_scale(axes.yaxis)
                else:
                    axes.set_ylim(bottom=min(0, axes.dataLim.ymin))
            add_legend(figure, legend)
            caption = self.caption or f"{heading} against {self.x}."
            if any(results.published(point, self.show.metric) for point in points):
                caption += " Hollow marks are the published figures."
            yield Figure(results.caption(caption, points), as_svg(figure))

    def _draw(
        self, axes: Any, results: Results, line: list[PointResult], size: float, style: int
    ) -> Any:
        line = sorted(line, key=lambda point: int(point.level(self.x) or 0))
        for point in line:
            if published := results.published(point, self.show.metric):
                value = published.value / size
                axes.plot(point.level(self.x), value, markerfacecolor="white", ms=5, **look(style))
        estimates = [point.rows[self.show.metric].estimate for point in line]
        return axes.errorbar(
            [point.level(self.x) for point in line],
            [estimate.value / size for estimate in estimates],
            [estimate.half_width / size for estimate in estimates],
            elinewidth=0.6,
            **look(style),
        )
