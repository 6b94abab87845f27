"""The emulator as the virtual instruments see it: a clock, a current and two lines."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from motebench.analysis.duty_cycle import whole_cycles
from motebench.boards import Board
from motebench.emulator import Network, Node
from motebench.errors import CaptureFault
from motebench.firmware import Image

PERFECT_SAMPLES = 10_000
Times = NDArray[np.float64]
_Mishap = tuple[float, Callable[[], None]]


class EmulatedWires:
    """A `Clock` and `Wires`. Time starts again from 0 at each `load`."""

    _armed_mishap: _Mishap | None  # waits for the trigger
    _mishap: _Mishap | None

    def __init__(self) -> None:
        self.network = Network()
        self.nodes: list[Node] = []
        self._trigger_pin = ""
        self._forget()

    def load(self, image: Image, board: Board, seed: int, count: int) -> None:
        """The first node is the measured one, and waits for its supply."""
        self.network.close()
        self.network = Network(seed)
        self.nodes = [self.network.add(image.path, board, index + 1) for index in range(count)]
        self._trigger_pin = board.trigger_pin
        self.nodes[0].set_power(False)
        self.nodes[0].start_trace(board.marker_pin)
        self._forget()

    def close(self) -> None:
        self.network.close()

    def now(self) -> float:
        return self.network.now

    def sleep(self, seconds: float) -> None:
        end_s = self.now() + seconds
        if self._mishap and self._mishap[0] < end_s:
            (at_s, happen), self._mishap = self._mishap, None
            self.network.run(max(0.0, at_s - self.now()))
            happen()
            seconds = end_s - self.now()
        self.network.run(max(0.0, seconds))

    def after_trigger(self, delay_s: float, happen: Callable[[], None]) -> None:
        """Has something go wrong that long after the next trigger pulse."""
        self._armed_mishap = delay_s, happen

    def set_power(self, volts: float) -> None:
        for node in self.nodes[:1]:
            node.set_power(volts > 0)

    def drive_trigger(self, level: bool) -> None:
        if self._armed_mishap and not level:
            (delay_s, happen), self._armed_mishap = self._armed_mishap, None
            self._mishap = self.now() + delay_s, happen
        for node in self.nodes[:1]:
            node.drive(self._trigger_pin, level)

    def current(self, start_s: float, end_s: float) -> tuple[Times, Times]:
        self._sampled.append((start_s, end_s))
        return self._steps(start_s, end_s)

    def sampled_during(self, start_s: float, end_s: float) -> tuple[float, float]:
        """The stretch of current that a meter armed and fetched at these times really saw."""
        starts, ends = zip(*(s for s in self._sampled if start_s < s[1] <= end_s), strict=True)
        return min(starts), max(ends)

    def whole_cycles_in(self, start_s: float, end_s: float) -> tuple[float, float]:
        """As the analysis would find them in a perfect record."""
        times, amperes = self._steps(start_s, end_s)
        knots = np.append(np.maximum(times, start_s), end_s)
        charge = np.append(0.0, np.cumsum(np.diff(knots) * amperes))
        bounds = np.linspace(start_s, end_s, PERFECT_SAMPLES + 1)
        cycles = whole_cycles(np.diff(np.interp(bounds, knots, charge)))
        return float(bounds[cycles.start]), float(bounds[cycles.stop])

    def _steps(self, start_s: float, end_s: float) -> tuple[Times, Times]:
        self._drain()
        first, end = np.searchsorted(self._times, [start_s, end_s], side="right")
        return self._times[first - 1 : end], self._amperes[first - 1 : end]

    def marker(self, start_s: float, end_s: float) -> tuple[bool, Times]:
        self._drain()
        first, end = np.searchsorted(self._edges, [start_s, end_s], side="right")
        return bool(first and self._levels[first - 1]), self._edges[first:end]

    def last_window(self, active: bool) -> tuple[float, float, int]:
        """Start, end and active cycles of the last time that the marker was at `active`."""
        self._drain()
        starts = np.flatnonzero(self._levels[:-1] == active)
        if not len(starts):
            raise CaptureFault("the marker has not finished a window")
        first = starts[-1]
        cycles = int(self._cycles[first + 1] - self._cycles[first])
        return float(self._edges[first]), float(self._edges[first + 1]), cycles

    def integrals(self, start_s: float, end_s: float) -> tuple[float, float]:
        """Exact integrals of the current and of its square."""
        times, amperes = self._steps(start_s, end_s)
        charges = np.diff(np.append(np.maximum(times, start_s), end_s)) * amperes
        return float(charges.sum()), float((charges * amperes).sum())

    def _forget(self) -> None:
        self._armed_mishap = self._mishap = None
        self._sampled: list[tuple[float, float]] = []
        self._times, self._amperes = np.array([-1e6]), np.zeros(1)
        self._edges, self._levels = np.empty(0), np.empty(0, bool)
        self._cycles = np.empty(0, np.int64)

    def _drain(self) -> None:
        for node in self.nodes[:1]:
            trace = node.take_trace()
            self._times = np.append(self._times, trace.times_s)
            self._amperes = np.append(self._amperes, trace.current_a)
            self._edges = np.append(self._edges, trace.edge_times_s)
            self._levels = np.append(self._levels, trace.edge_levels.astype(bool))
            self._cycles = np.append(self._cycles, trace.edge_cycles.astype(np.int64))
