"""Decides which samples lie inside a window: by a marker channel or by the current itself."""

import math

import numpy as np

from motebench.analysis.windows import Samples
from motebench.errors import MotebenchError

MIN_MARKER_SWING = 0.5  # volts: above a scope's noise on a dead pin, below any logic swing


class ThresholdGate:
    """Opens above the threshold, and closes `hysteresis_a` below it."""

    def __init__(self, threshold_a: float, hysteresis_a: float) -> None:
        self._upper = threshold_a
        self._lower = threshold_a - hysteresis_a
        # A record that starts between the levels may start inside a window.
        self._open = True

    def inside(self, current: Samples) -> Samples:
        # An unknown sample may belong to a window, so it must spoil one and not end one.
        above: Samples = (current > self._upper) | ~np.isfinite(current)
        if self._lower == self._upper:
            return above
        states = np.concatenate(([self._open], above))
        decided = np.concatenate(([True], above | (current <= self._lower)))
        inside: Samples = states[np.maximum.accumulate(np.arange(len(states)) * decided)][1:]
        self._open = bool(inside[-1])
        return inside


class MarkerGate:
    """Compares the marker with a level: the given one, or the middle of its swing.

    The swing is known only at the end of the file. The first chunk's is used meanwhile, and
    `settled_level` tells whether another pass is needed.
    """

    def __init__(self, level: float | None, active_low: bool) -> None:
        self.level = level
        self._given = level is not None
        self._active_low = active_low
        self._low, self._high = math.inf, -math.inf

    def inside(self, marker: Samples) -> Samples:
        if not self._given:
            self._widen(marker)
        level = math.inf if self.level is None else self.level
        if self._active_low:
            return ~(marker > level)
        return ~(marker <= level)  # so that a lost marker sample counts as inside

    def settled_level(self) -> float:
        level = self.level if self._given else self._middle()
        if level is None:
            raise MotebenchError(
                f"the marker has no edges: it stays between {self._low:g} and {self._high:g}; "
                "check --marker, or give --marker-level if its swing really is that small"
            )
        return level

    def _widen(self, marker: Samples) -> None:
        usable = np.abs(marker) < 9e37
        seen = marker if usable.all() else marker[usable]
        self._low = min(self._low, float(seen.min(initial=math.inf)))
        self._high = max(self._high, float(seen.max(initial=-math.inf)))
        if self.level is None:
            # Until the first swing, a marker far from ground is taken to rest high.
            self.level = self._middle() or max(self._low / 2, MIN_MARKER_SWING)

    def _middle(self) -> float | None:
        """Rounded, so that noise later in the file seldom moves it."""
        swing = self._high - self._low
        if swing < MIN_MARKER_SWING:
            return None
        grid = 2.0 ** round(math.log2(swing / 16))
        return round((self._low + self._high) / 2 / grid) * grid
