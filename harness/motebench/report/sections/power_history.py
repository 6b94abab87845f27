"""One mote's link quality and transmit power over a run of Surge."""

from collections.abc import Iterable
from itertools import pairwise
from statistics import fmean
from typing import Annotated, Any, Literal

import numpy as np

from motebench.network.recording import Recording, recordings
from motebench.network.scenarios.surge import Account, Status, accounts, settled
from motebench.report.document import Block, Figure
from motebench.report.plotting import as_svg, colour, drawing
from motebench.report.results import PointResult, Results, distinguishing
from motebench.report.section import BaseSection
from motebench.report.surge import SHADE, surge_points
from motebench.settings_file import Folded

_CHOICES = {
    "weakest": "the lowest power per delivered reading",
    "unsteadiest": "the largest swings of link quality",
}


class Section(BaseSection):
    """Each point has a column. The first point's first replicate chooses the mote."""

    mote: Annotated[Literal["weakest", "unsteadiest"], Folded] = "weakest"

    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        if not (points := surge_points(points)):
            return
        firsts = [next(recordings(results.run, point.entry.id)) for point in points]
        mote, names = self._choose(firsts[0]), distinguishing(points, ())
        with drawing(2.3) as figure:
            grid = figure.subplots(2, len(points), sharex="col", sharey="row", squeeze=False)
            for (above, below), point, recording in zip(grid.T, points, firsts, strict=True):
                _draw(above, below, recording, accounts(recording)[mote].history)
                above.set_title(point.labels(names))
            grid[0, 0].set_ylabel("Quality (%)")
            grid[1, 0].set_ylabel("Power (dBm)")
            figure.align_ylabels()
            among = f" under {points[0].labels(names).lower()}" if names else ""
            text = (
                f"{self.caption} This is mote {mote} in the first replicate: it has "
                f"{_CHOICES[self.mote]}{among}. The band lies between the thresholds, and a "
                "triangle marks a new parent."
            )
            if any(point.level("power") == "floor" for point in points):
                text += " The dashed line is the floor."
            yield Figure(results.caption(text.strip(), points, intervals=False), as_svg(figure))

    def _choose(self, recording: Recording) -> int:
        def cost(account: Account) -> float:
            power = account.power_use_w / account.frames
            return power / account.delivered if account.delivered else np.inf

        def steadiness(account: Account) -> float:
            steps = pairwise(settled(recording, account))
            return -fmean([abs(a.quality - b.quality) for a, b in steps] or [0])

        motes, score = accounts(recording), cost if self.mote == "weakest" else steadiness
        return min(motes, key=lambda mote: score(motes[mote]))


def _draw(above: Any, below: Any, recording: Recording, history: list[Status]) -> None:
    levels, minutes = recording.levels, [status.time_s / 60 for status in history]
    quality = [np.nan if s.parent is None else 100 * s.quality for s in history]
    above.axhspan(levels["low"], levels["high"], color=SHADE, linewidth=0)
    above.step(minutes, quality, where="post", color=colour(0))
    moves = [b.time_s / 60 for a, b in pairwise(history) if b.parent not in (a.parent, None)]
    above.plot(moves, [4] * len(moves), "^", color="#555555", markersize=3)
    above.set(ylim=(0, 104), xlim=(0, recording.duration_s / 60))
    below.step(minutes, [s.power_dbm for s in history], where="post", color=colour(1))
    if levels["power"] == "floor":
        floor = [status.floor_dbm for status in history]
        below.step(minutes, floor, "--", where="post", color="#555555", linewidth=0.7)
    steps_dbm = recording.facts["steps_dbm"]
    below.set(xlabel="Time (min)", ylim=(steps_dbm[0] - 1, steps_dbm[-1] + 1))
    below.set_yticks([dbm for dbm in range(steps_dbm[0], steps_dbm[-1] + 1) if dbm % 10 == 0])
    below.grid(axis="y")
