"""Surge's delivery against its output power: the fixed levels as a curve, and each adaptive run."""

from collections.abc import Iterable
from typing import Any

from motebench.network.recording import recordings
from motebench.network.scenarios.surge import ADAPTIVE, SCENARIO, watts
from motebench.report.document import Block, Figure
from motebench.report.plotting import add_legend, as_svg, drawing, look, use_log_scale
from motebench.report.results import PointResult, Results, distinguishing, grouped
from motebench.report.section import BaseSection
from motebench.report.surge import surge_points

_PAPER = {"color": "#888888", "marker": "o", "markerfacecolor": "white", "linestyle": "--"}


class Section(BaseSection):
    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        if len(points := surge_points(points)) < 2:
            return
        adaptive = [point for point in points if point.level("power") in ADAPTIVE]
        fixed = sorted((point for point in points if point not in adaptive), key=_milliwatts)
        others = distinguishing(fixed, ["power"])
        with drawing(2.3) as figure:
            axes: Any = figure.add_subplot()
            keys: dict[str, Any] = {}
            for curve in grouped(fixed, others).values():
                title = ", ".join(filter(None, ("Fixed", curve[0].labels(others))))
                shares = [100 * point.rows["delivery"].estimate.value for point in curve]
                (keys[title],) = axes.plot(list(map(_milliwatts, curve)), shares, **look(len(keys)))
            for point in adaptive:
                title = point.labels(["power", *distinguishing(adaptive, ["power"])])
                keys[title] = _draw_runs(axes, results, point, len(keys))
            quoted = ((_milliwatts(p), results.published(p, "delivery")) for p in fixed)
            if paper := sorted({(power, 100 * its.value) for power, its in quoted if its}):
                (keys["Fixed, in the paper"],) = axes.plot(*zip(*paper, strict=True), **_PAPER)
            use_log_scale(axes.xaxis)
            axes.set(xlabel="Mean output power of a frame (mW)", ylabel="Readings delivered (%)")
            axes.set_ylim(-3, 103)
            axes.grid()
            add_legend(figure, keys)
            text = f"{self.caption} Fixed levels are means, and adaptive runs stand singly.".strip()
            yield Figure(results.caption(text, points, intervals=False), as_svg(figure))


def _milliwatts(fixed: PointResult) -> float:
    return 1e3 * watts(int(fixed.entry.levels["power"]))


def _draw_runs(axes: Any, results: Results, point: PointResult, style: int) -> Any:
    runs = [SCENARIO.figures(each) for each in recordings(results.run, point.entry.id)]
    places = [(1e3 * run["output_power"], 100 * run["delivery"]) for run in runs]
    return axes.plot(*zip(*places, strict=True), linestyle="", markersize=4.5, **look(style))[0]
