"""One pass over a record: its statistics and its windows, in constant memory."""

import math
from dataclasses import dataclass

import numpy as np

from motebench.analysis.windows import EvenCutter, Samples, TimedCutter, Window
from motebench.errors import MotebenchError
from motebench.imported.envelope import Envelope
from motebench.imported.gates import MarkerGate, ThresholdGate
from motebench.imported.record import Chunk, Options, Record

MAX_WINDOWS = 100_000
GAP_STEPS = 1.5  # halfway between the usual step and one lost sample
_SCPI_OVERLOAD = 9e37  # meters send 9.9e37 for an overload, and 9.91e37 for no reading
_SCPI_NO_READING = 9.905e37


@dataclass
class Tally:
    count: int = 0
    over_range: int = 0
    lost: int = 0
    total: float = 0.0

    @property
    def mean(self) -> float | None:
        usable = self.count - self.over_range - self.lost
        return self.total / usable if usable else None

    def add(self, values: Samples) -> None:
        self.count += len(values)
        total = float(np.einsum("i->", values))
        if not math.isfinite(total):
            self.over_range += int(np.isinf(values).sum())
            self.lost += int(np.isnan(values).sum())
            total = float(values[np.isfinite(values)].sum())
        self.total += total


class Sweep:
    """Without a gate, the whole record is one window."""

    def __init__(
        self,
        record: Record,
        options: Options,
        gate: MarkerGate | ThresholdGate | None,
        envelope: Envelope | None = None,
    ) -> None:
        self.samples = Tally()
        self.resting = Tally()  # the current outside a marker's windows
        self.windows: list[Window] = []
        self.too_many_windows = False
        self.gap_count = 0
        self.max_step_s = options.max_step_s
        self.envelope = envelope
        self._first_s = self._last_s = math.nan
        self._record, self._options, self._gate = record, options, gate
        self._even = EvenCutter(record.step_s or 1.0, record.start_s)
        self._timed: TimedCutter | None = None

    @property
    def interval_s(self) -> float | None:
        if self._record.step_s or self.samples.count < 2:
            return self._record.step_s
        return (self._last_s - self._first_s) / (self.samples.count - 1)

    def run(self) -> "Sweep":
        with np.errstate(invalid="ignore", over="ignore"):
            for chunk in self._record.chunks():
                self._add(chunk)
        if not self.samples.count:
            raise MotebenchError("it holds no samples")
        self.windows += (self._timed or self._even).finish()
        return self

    def _add(self, chunk: Chunk) -> None:
        values = _flag_overloads(chunk.values, self._options.full_scale)
        current = values / self._options.shunt_ohm if self._options.shunt_ohm else values
        if chunk.times_s is not None:
            self._follow_time(chunk.times_s)
        if self.envelope is not None:
            self.envelope.add(self._times(chunk), current)
        self.samples.add(values)
        if chunk.marker is not None and chunk.marker.dtype.kind == "f":
            lost = np.isnan(chunk.marker)
            current = np.where(lost, np.nan, current) if lost.any() else current
        self._cut(current, self._inside(chunk, current), chunk.times_s)

    def _inside(self, chunk: Chunk, current: Samples) -> Samples:
        if isinstance(self._gate, ThresholdGate):
            return self._gate.inside(current)
        if self._gate is not None and chunk.marker is not None:
            return self._gate.inside(chunk.marker)
        return np.ones(len(current), bool)

    def _cut(self, current: Samples, inside: Samples, times_s: Samples | None) -> None:
        if len(self.windows) + np.count_nonzero(inside[1:] != inside[:-1]) // 2 > MAX_WINDOWS:
            self.too_many_windows = True
        if self.too_many_windows:
            if isinstance(self._gate, MarkerGate) and self._options.marker_level is None:
                return  # the level may yet turn out to be a poor first guess
            raise too_many_windows()
        if isinstance(self._gate, MarkerGate) and self._record.idle is None:
            self.resting.add(current[~inside])
        if self._timed is not None and times_s is not None:
            self.windows += self._timed.feed(current, inside, times_s)
        else:
            self.windows += self._even.feed(current, inside)

    def _follow_time(self, times_s: Samples) -> None:
        steps = np.diff(times_s)
        if self._timed is None:
            self._first_s = float(times_s[0])
            self.max_step_s = self.max_step_s or GAP_STEPS * _usual_step(steps)
            self._timed = TimedCutter(self.max_step_s)
        self.gap_count += int(np.count_nonzero(steps > self.max_step_s))
        self.gap_count += int(times_s[0] - self._last_s > self.max_step_s)
        self._last_s = float(times_s[-1])

    def _times(self, chunk: Chunk) -> Samples:
        if chunk.times_s is not None:
            return chunk.times_s
        indices = self.samples.count + np.arange(len(chunk.values))
        return self._record.start_s + indices * (self._record.step_s or 1.0)


def too_many_windows() -> MotebenchError:
    return MotebenchError(
        f"it has more than the limit of {MAX_WINDOWS:,} windows; if noise causes them, "
        "move --threshold or --marker-level, or give --hysteresis"
    )


def _usual_step(steps: Samples) -> float:
    if not len(steps):
        return math.inf
    # The lower median: of two steps, the longer may be the gap.
    usual = float(np.quantile(steps, 0.5, method="lower"))
    if usual == 0:
        raise MotebenchError(
            "most of its timestamps repeat, so they are too coarse to integrate over; give --step"
        )
    return usual


def _flag_overloads(values: Samples, full_scale: float | None) -> Samples:
    limit = min(full_scale or math.inf, _SCPI_OVERLOAD)
    if -limit < values.min() and values.max() < limit:
        return values
    no_reading = np.isfinite(values) & (values > _SCPI_NO_READING)
    flagged = np.where(np.abs(values) >= limit, np.copysign(np.inf, values), values)
    return np.where(no_reading, np.nan, flagged)
