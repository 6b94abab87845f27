"""The first capture of each point, on one time scale and one current scale."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motebench.analysis.capture import Capture
from motebench.analysis.measurement import marker_window, zero_offset
from motebench.formatting import prefixed
from motebench.report.document import Block, Figure
from motebench.report.plotting import as_svg, colour, drawing
from motebench.report.results import PointResult, Results, distinguishing
from motebench.report.section import BaseSection

MOST_TRACES = 6
MOST_POINTS = 2_000
MARGIN = 0.12  # of the longest window, shown after it


@dataclass(frozen=True)
class _Trace:
    times_s: NDArray[np.float64]  # from the window's start
    current_ma: NDArray[np.float64]
    window_s: float
    repeat: int


class Section(BaseSection):
    def content(self, results: Results, points: list[PointResult]) -> Iterable[Block]:
        measured = [point for point in points if point.rows]
        points = [p for p in measured if self.where or not p.entry.computes][:MOST_TRACES]
        captures = [next(results.run.captures(point.entry.id), None) for point in points]
        shown = [(p, _trace(c)) for p, c in zip(points, captures, strict=True) if c]
        if not shown:
            return
        names = distinguishing(points, ()) or ["task"]
        longest_s = max(trace.window_s for _, trace in shown)
        unit, size = prefixed(longest_s, "s")
        with drawing(0.5 + 1.05 * len(shown)) as figure:
            panels = figure.subplots(len(shown), sharex=True, sharey=True, squeeze=False)[:, 0]
            for index, (axes, (point, trace)) in enumerate(zip(panels, shown, strict=True)):
                axes.axvspan(0, trace.window_s / size, color=colour(index), alpha=0.09, lw=0)
                axes.plot(trace.times_s / size, trace.current_ma, color=colour(index), lw=0.5)
                repeats = f": {trace.repeat:,} times over" if trace.repeat > 1 else ""
                axes.set_title(point.labels(names) + repeats, loc="left", pad=3)
                axes.grid(axis="y")
            start_s = max(-MARGIN * longest_s, min(trace.times_s[0] for _, trace in shown))
            limits = start_s / size, (1 + MARGIN) * longest_s / size
            panels[-1].set(xlim=limits, xlabel=f"Time from the marker's edge ({unit})")
            figure.supylabel("Current (mA)", fontsize="medium")
            caption = f"{self.caption or 'Supply current.'} The marker's window is shaded."
            if measured != points:
                caption += f" These are the first {len(points)} of {len(measured)} points."
            yield Figure(results.caption(caption, points, intervals=False), as_svg(figure))


def _trace(capture: Capture) -> _Trace:
    task = capture.readings["task"]
    record, start_s, window_s = task.record, 0.0, capture.conditions.mote_duration_s
    if record.marker is not None:
        window = marker_window(task)
        start_s, window_s = window.start_s, window.duration_s
    count = len(record.current_a)
    width = max(1, min(count // MOST_POINTS, int(window_s / record.step_s / MOST_POINTS * 2)))
    blocks = record.current_a[: count - count % width].reshape(-1, width)
    current = blocks.mean(axis=1, dtype=np.float64) - zero_offset(capture)
    centres = np.arange(len(current)) * width + (width - 1) / 2
    return _Trace(
        record.start_s + centres * record.step_s - start_s,
        current * 1e3,
        window_s,
        capture.conditions.repeat,
    )
