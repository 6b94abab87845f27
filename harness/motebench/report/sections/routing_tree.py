"""The tree that Surge built, on a plan of the site, with a panel for each point."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from motebench.network.recording import Recording, recordings
from motebench.network.scenarios.surge import ROOT, SCENARIO, accounts, settled
from motebench.report.document import Block, Figure
from motebench.report.plotting import MARKERS, WIDTH_IN, add_legend, as_svg, colour, drawing
from motebench.report.results import PointResult, Results, distinguishing
from motebench.report.section import BaseSection
from motebench.report.surge import SHADE, surge_points

ACROSS = 2
MOST_STOREYS = 4


class Section(BaseSection):
    """A link table has no plan, and gives no figure."""

    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        if not (points := surge_points(points)):
            return
        layout = SCENARIO.layout(points[0].entry.levels, results.experiment.topology)
        if not layout.topology.places:
            return
        places = np.array([(*place, 0)[:3] for place in layout.topology.places])
        pad = 0.05 * np.ptp(places[:, :2], axis=0).max() + 0.1
        low, high = places[:, :2].min(axis=0) - pad, places[:, :2].max(axis=0) + pad
        across, down = min(len(points), ACROSS), -(-len(points) // ACROSS)
        panel_in = min(2.5, (WIDTH_IN / across - 0.35) * (high - low)[1] / (high - low)[0])
        names = distinguishing(points, ())
        with drawing(0.6 + down * (panel_in + 0.42)) as figure:
            for number, point in enumerate(points):
                axes = figure.add_subplot(down, across, number + 1)
                _draw_links(axes, places, next(recordings(results.run, point.entry.id)))
                keys = _draw_motes(axes, places)
                axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
                axes.set(title=point.labels(names), xlabel="x (m)", ylabel="y (m)")
                axes.label_outer()
            if len(keys) > 1:
                add_legend(figure, keys)
            text = (
                f"{self.caption} An arrow leads to the parent that a mote had most often after the "
                f"warm-up, in the first replicate. Mote {ROOT} is the base."
            )
            yield Figure(results.caption(text.strip(), points, intervals=False), as_svg(figure))


def _draw_links(axes: Any, places: np.ndarray, recording: Recording) -> None:
    style = {"arrowstyle": "-|>", "color": "#666666", "lw": 0.6, "shrinkA": 5, "shrinkB": 5}
    for mote, account in accounts(recording).items():
        parents = Counter(status.parent for status in settled(recording, account))
        for parent, _ in parents.most_common(1):
            if parent is not None:
                ends = places[parent, :2], places[mote, :2]
                axes.annotate("", *ends, arrowprops={**style, "mutation_scale": 7}, zorder=1)


def _draw_motes(axes: Any, places: np.ndarray) -> dict[str, Any]:
    """Returns the legend's entries."""
    heights, keys = sorted(set(places[:, 2])), {}
    storeys = [[height] for height in heights] if len(heights) <= MOST_STOREYS else [heights]
    for index, storey in enumerate(storeys):
        here = places[np.isin(places[:, 2], storey), :2]
        look = {"color": colour(index), "markerfacecolor": "white", "markeredgewidth": 0.8}
        (keys[f"Height {storey[0]:g} m"],) = axes.plot(*here.T, MARKERS[index], ms=10, **look)
    for mote, (x, y, _) in enumerate(places):
        box = {"boxstyle": "circle,pad=0.1", "color": SHADE} if mote == ROOT else None
        axes.text(x, y, str(mote), ha="center", va="center_baseline", fontsize=7, bbox=box)
    return keys
