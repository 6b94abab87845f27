"""Cuts a current record into the windows in which a marker is high, a chunk at a time.

A sample stands for the step centred on it, so an edge lies midway between the samples round it.
Durations and charges are then unbiased when the sampling phase is random.
An infinite sample is over range, and NaN is a sample that was lost.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[Any]

NO_START = "no start edge"
NO_END = "no end edge"
OVER_RANGE = "over range"
GAP = "gap"


@dataclass(frozen=True, slots=True)
class Window:
    """The figures of a window that is not `whole` describe only what was seen of it."""

    start_s: float
    duration_s: float
    charge_c: float
    current_squared_a2s: float
    sample_count: int
    faults: tuple[str, ...] = ()

    @property
    def whole(self) -> bool:
        return not self.faults

    def energy_j(self, supply_v: float, burden_ohm: float = 0.0) -> float:
        """What the load took: the supply's energy less the heat in the series resistance."""
        return supply_v * self.charge_c - burden_ohm * self.current_squared_a2s

    def less_offset(self, zero_a: float) -> "Window":
        """The window as it would be had `zero_a` been subtracted from every sample."""
        charge = self.charge_c - zero_a * self.duration_s
        squared = self.current_squared_a2s - zero_a * (self.charge_c + charge)
        return Window(
            self.start_s, self.duration_s, charge, squared, self.sample_count, self.faults
        )

    def joined(self, rest: "Window") -> "Window":
        return Window(
            self.start_s,
            self.duration_s + rest.duration_s,
            self.charge_c + rest.charge_c,
            self.current_squared_a2s + rest.current_squared_a2s,
            self.sample_count + rest.sample_count,
            tuple(dict.fromkeys(self.faults + rest.faults)),
        )


def _fault_at(time_s: float, fault: str) -> Window:
    return Window(time_s, 0.0, 0.0, 0.0, 0, (fault,))


def _piece(start_s: float, duration_s: float, charge: float, squared: float, count: int) -> Window:
    if math.isfinite(squared):
        return Window(start_s, duration_s, charge, squared, count)
    fault = GAP if math.isnan(squared) else OVER_RANGE
    return Window(start_s, duration_s, math.nan, math.nan, count, (fault,))


def _runs(high: Samples) -> list[list[int]]:
    """The first index, and the one past the last, of each run of true values."""
    edges = np.flatnonzero(high[1:] != high[:-1]) + 1
    bounds = np.concatenate(([0], edges, [len(high)]))
    first = 0 if high[0] else 1
    runs: list[list[int]] = np.column_stack((bounds[first:-1:2], bounds[first + 1 :: 2])).tolist()
    return runs


class _Joiner:
    """Carries the window that is open at the end of one chunk into the next."""

    def __init__(self) -> None:
        self._open: Window | None = None
        self._started = False

    def add(self, pieces: list[Window], high: Samples) -> list[Window]:
        if high[0] and not self._started:
            self._open = _fault_at(pieces[0].start_s, NO_START)
        self._started = True
        if self._open is not None:
            if high[0]:
                pieces[0] = self._open.joined(pieces[0])
            else:
                pieces.insert(0, self._open)
        self._open = pieces.pop() if high[-1] else None
        return pieces

    def finish(self) -> list[Window]:
        unended, self._open = self._open, None
        return [] if unended is None else [unended.joined(_fault_at(0.0, NO_END))]


class EvenCutter:
    """For samples `step_s` apart, the first of them at `start_s`."""

    def __init__(self, step_s: float, start_s: float = 0.0) -> None:
        self._step_s = step_s
        self._start_s = start_s
        self._seen = 0
        self._joiner = _Joiner()

    def feed(self, current: Samples, marker: Samples) -> list[Window]:
        """The windows that this chunk closes. The marker is high where it is not zero."""
        if len(current) != len(marker):
            raise ValueError("current and marker differ in length")
        if not len(current):
            return []
        high = marker.astype(bool, copy=False)
        with np.errstate(invalid="ignore", over="ignore"):
            pieces = [self._integrate(current[first:end], first) for first, end in _runs(high)]
        self._seen += len(current)
        return self._joiner.add(pieces, high)

    def finish(self) -> list[Window]:
        """The window that the record ends in, if there is one."""
        return self._joiner.finish()

    def _integrate(self, run: Samples, first: int) -> Window:
        step = self._step_s
        start_s = self._start_s + (self._seen + first - 0.5) * step
        run = run.astype(np.float64, copy=False)
        # einsum, since BLAS would make the last digits depend on its number of threads.
        charge, squared = float(np.einsum("i->", run)), float(np.einsum("i,i->", run, run))
        return _piece(start_s, len(run) * step, charge * step, squared * step, len(run))


class TimedCutter:
    """For samples with timestamps that never fall. A step longer than `max_step_s` is a gap."""

    def __init__(self, max_step_s: float) -> None:
        self._max_step_s = max_step_s
        self._joiner = _Joiner()
        # The last sample waits for the next timestamp, which fixes its width.
        self._current: Samples = np.empty(0)
        self._high: Samples = np.empty(0, bool)
        self._times: Samples = np.empty(0)

    def feed(self, current: Samples, marker: Samples, times_s: Samples) -> list[Window]:
        """The windows that are known to have closed, up to the last sample but one."""
        if not len(current) == len(marker) == len(times_s):
            raise ValueError("current, marker and times differ in length")
        before = self._times if len(self._times) else times_s[:1]
        times = np.concatenate((before, times_s))
        current = np.concatenate((self._current, current))
        high = np.concatenate((self._high, marker.astype(bool, copy=False)))
        self._current, self._high, self._times = current[-1:], high[-1:], times[-2:]
        if len(current) < 2:
            return []
        with np.errstate(invalid="ignore", over="ignore"):
            pieces = [
                self._integrate(current[first:end], times[first : end + 2])
                for first, end in _runs(high[:-1])
            ]
        return self._joiner.add(pieces, high[:-1])

    def finish(self) -> list[Window]:
        """The windows that reach the last sample or the one before it."""
        return self.feed(self._current, self._high, self._times[-1:]) + self._joiner.finish()

    def _integrate(self, run: Samples, times: Samples) -> Window:
        """`times` takes in the sample before the run and the one after it."""
        steps = np.diff(times)
        charges = (steps[1:] + steps[:-1]) * run
        start_s = float(times[0] + steps[0] / 2)
        duration_s = float(times[-1] - times[0] - (steps[0] + steps[-1]) / 2)
        charge, squared = float(charges.sum()), float(np.einsum("i,i->", charges, run))
        piece = _piece(start_s, duration_s, charge / 2, squared / 2, len(run))
        return piece.joined(_fault_at(0.0, GAP)) if steps.max() > self._max_step_s else piece


def cut_windows(
    current: Samples, marker: Samples, step_s: float, start_s: float = 0.0
) -> list[Window]:
    """Every window of a record that is in memory, whole or not."""
    cutter = EvenCutter(step_s, start_s)
    return cutter.feed(current, marker) + cutter.finish()
