"""Each mote's delivery and power in Surge, with a row of panels for each point."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from motebench.network.recording import recordings
from motebench.network.scenarios.surge import accounts
from motebench.report.document import Block, Figure
from motebench.report.plotting import as_svg, colour, drawing, use_log_scale
from motebench.report.results import PointResult, Results, distinguishing
from motebench.report.section import BaseSection
from motebench.report.surge import surge_points

MOST_TICKS = 20


class Section(BaseSection):
    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        from matplotlib.ticker import LogLocator

        if not (points := surge_points(points)):
            return
        names = distinguishing(points, ())
        with drawing(0.5 + 1.15 * len(points)) as figure:
            grid = figure.subplots(len(points), 2, sharex=True, sharey="col", squeeze=False)
            for (left, right), point in zip(grid, points, strict=True):
                runs = [accounts(each) for each in recordings(results.run, point.entry.id)]
                motes = list(runs[0])
                shares = [[100 * a.delivered / a.readings for a in run.values()] for run in runs]
                powers = [[1e3 * a.power_use_w for a in run.values()] for run in runs]
                _draw(left, motes, shares, colour(0))
                _draw(right, motes, powers, colour(1))
                left.set(ylim=(0, 105), ylabel=point.labels(names))
                use_log_scale(right.yaxis)
                right.yaxis.set_major_locator(LogLocator(numticks=6))  # the panels are low
            grid[0, 0].set_title("Readings delivered (%)")
            grid[0, 1].set_title("Output power, summed over frames (mW)")
            for axes in grid[-1]:
                axes.set(xlabel="Mote", xticks=motes[:: 1 + (len(motes) - 1) // MOST_TICKS])
                axes.tick_params(axis="x", labelsize=8)
            text = f"{self.caption} A bar is the mean, and a dot is one replicate.".strip()
            yield Figure(results.caption(text, points, intervals=False), as_svg(figure))


def _draw(axes: Any, motes: list[int], runs: list[list[float]], shade: str) -> None:
    axes.bar(motes, np.mean(runs, axis=0), width=0.72, color=shade, alpha=0.55)
    axes.plot(motes, np.transpose(runs), "o", color="#222222", markersize=1.4)
    axes.grid(axis="y")
