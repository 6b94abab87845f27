"""A map of a network's motes, with a line between neighbours."""

from collections.abc import Iterable

import numpy as np

from motebench.network.scenarios import find_scenario, is_scenario
from motebench.network.topology import Layout
from motebench.report.document import Block, Figure
from motebench.report.plotting import WIDTH_IN, as_svg, colour, drawing
from motebench.report.results import PointResult, Results
from motebench.report.section import BaseSection

MOST_LABELS = 100
MOST_LINES = 3000


class Section(BaseSection):
    lines: bool = True

    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        from matplotlib.collections import LineCollection

        entry = points[0].entry
        if not is_scenario(entry.task):
            return
        layout = find_scenario(entry.task).layout(entry.levels, results.experiment.topology)
        places = _places(layout)
        pairs = [(a, b) for a in range(layout.count) for b in layout.neighbours(a) if a < b]
        width, height = np.ptp(places, axis=0) + 1e-9
        with drawing(float(np.clip(0.6 + 0.7 * WIDTH_IN * height / width, 1.2, 2.8))) as figure:
            axes = figure.add_subplot()
            if self.lines and len(pairs) <= MOST_LINES:
                segments = [places[list(pair)] for pair in pairs]
                axes.add_collection(LineCollection(segments, colors="#bbbbbb", linewidths=0.6))
            labelled = layout.count <= MOST_LABELS
            size = 13 if labelled else 2
            axes.plot(*places.T, "o", markersize=size, color=colour(0), markerfacecolor="white")
            for mote, (x, y) in enumerate(places if labelled else ()):
                axes.text(x, y, str(mote), ha="center", va="center_baseline", fontsize=7.5)
            pad = 0.06 * max(width, height, 0.1)
            low, high = places.min(axis=0) - pad, places.max(axis=0) + pad
            axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
            axes.set(xlabel="x (m)", ylabel="y (m)")
            axes.axis(not layout.topology.links)
            text = self.caption or "The motes of the experiment file, and their neighbours."
            yield Figure(results.caption(text, points, intervals=False), as_svg(figure))


def _places(layout: Layout) -> np.ndarray:
    """A link table has none, and is drawn on a circle."""
    if places := layout.topology.places:
        return np.array(places)[:, :2]
    angles = np.linspace(0, 2 * np.pi, layout.count, endpoint=False)
    return np.column_stack([np.sin(angles), np.cos(angles)])
