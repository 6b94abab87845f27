"""The outline of a record of any length, small enough to plot, with no peak lost."""

import numpy as np

from motebench.analysis.windows import Samples

MAX_POINTS = 8000


class Envelope:
    def __init__(self) -> None:
        self.times_s: Samples = np.empty(0)
        self.low: Samples = np.empty(0)
        self.high: Samples = np.empty(0)
        self.samples_per_point = 1

    def add(self, times_s: Samples, values: Samples) -> None:
        while len(self.times_s) + len(values) / self.samples_per_point > MAX_POINTS:
            self.samples_per_point *= 2
            self.times_s, self.low, self.high = _thinned(self.times_s, self.low, self.high, 2)
        finite = np.where(np.isfinite(values), values, np.nan)
        times_s, low, high = _thinned(times_s, finite, finite, self.samples_per_point)
        self.times_s = np.concatenate((self.times_s, times_s))
        self.low = np.concatenate((self.low, low))
        self.high = np.concatenate((self.high, high))


def _thinned(
    times_s: Samples, low: Samples, high: Samples, stride: int
) -> tuple[Samples, Samples, Samples]:
    starts = np.arange(0, len(times_s), stride)
    return times_s[starts], np.fmin.reduceat(low, starts), np.fmax.reduceat(high, starts)
