"""A twin's view of the circuit: what its inputs see, and how its own errors distort that."""

import zlib
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from motebench_instruments.clock import Clock

Floats = NDArray[np.float64]
MARKER_HIGH_V = 3.0
OVERLOAD_A = 100.0
_MARKER_FAULTS = {"no_trigger", "stuck_marker"}


class Wires(Protocol):
    """What the twins are connected to. Times are the shared clock's, and never in its future."""

    def current(self, start_s: float, end_s: float) -> tuple[Floats, NDArray[Any]]:
        """Times and amperes. Each value holds from its time on; the first time is <= `start_s`."""

    def marker(self, start_s: float, end_s: float) -> tuple[bool, Floats]:
        """The level at `start_s`, and the times at which it toggles."""

    def drive_trigger(self, level: bool) -> None: ...

    def set_power(self, volts: float) -> None:
        """0 is off."""


def quantise(signal: Floats, step: float) -> Floats:
    return np.asarray(np.rint(signal / step) * step)


class Probe:
    def __init__(self, wires: Wires, clock: Clock, seed: int, systematic_errors: bool) -> None:
        self.wires = wires
        self.clock = clock
        self.shunt_ohm: float | None = None  # the true value
        self.pending_faults: set[str] = set()
        self._unit_seed = seed
        self._systematic_errors = systematic_errors
        self._draws: dict[str, float] = {}
        self.reseed(seed)

    def reseed(self, seed: int) -> None:
        self.random = np.random.Generator(np.random.SFC64(seed % 2**128))
        self._faults: set[str] = set()
        self.pending_faults = set()
        self.records_to_spare = 0
        self.disarm()

    def error(self, name: str, limit: float) -> float:
        """This unit's error within a limit: the same for the same name, whenever it is asked."""
        if not self._systematic_errors:
            return 0.0
        if name not in self._draws:
            random = np.random.default_rng([self._unit_seed % 2**128, zlib.crc32(name.encode())])
            self._draws[name] = random.uniform(-1, 1)
        return self._draws[name] * limit

    def distort(
        self, signal: Floats, range_name: str, gain: float, offset: float, noise: float
    ) -> Floats:
        """In place. `gain` and `offset` are limits, and `noise` is rms."""
        signal *= 1 + self.error(f"{range_name} gain", gain)
        signal += self.error(f"{range_name} offset", offset)
        signal += noise * self.random.standard_normal(len(signal), dtype=np.float32)
        return signal

    def begin_record(self) -> None:
        """A fault of the marker's wire stays pending until it has hidden an edge."""
        if self.records_to_spare:
            self.records_to_spare -= 1
            self._faults = set()
            return
        self._faults, self.pending_faults = (
            self.pending_faults,
            self.pending_faults & _MARKER_FAULTS,
        )

    def has(self, fault: str) -> bool:
        return fault in self._faults

    def strikes(self, fault: str) -> bool:
        """True once, if the fault is due in this record."""
        due = fault in self._faults
        self._faults.discard(fault)
        return due

    def arm(self, ready_at: float, rising: bool | None) -> None:
        """Trigger on the first such edge from `ready_at` on; with None, only if forced."""
        self.ready_at: float | None = ready_at
        self._rising = rising
        self._triggered_at: float | None = None

    def disarm(self) -> None:
        self.ready_at = self._triggered_at = None

    def force_trigger(self) -> None:
        if self.ready_at is not None and self.triggered_at() is None:
            self._triggered_at = max(self.ready_at, self.clock.now())

    def triggered_at(self) -> float | None:
        waiting = self._triggered_at is None and self.ready_at is not None
        now = self.clock.now()
        if (
            waiting
            and self._rising is not None
            and self.ready_at is not None
            and self.ready_at < now
        ):
            level, edges = self._marker(self.ready_at, now)
            first = int(level == self._rising)
            if len(edges) > first:
                self._triggered_at = float(edges[first])
        return self._triggered_at

    def mean_current(self, first_s: float, step_s: float, count: int, aperture_s: float) -> Floats:
        """Means over `aperture_s`, centred on `first_s` and each step after it."""
        start_s = first_s - aperture_s / 2
        length_s = (count - 1) * step_s + aperture_s
        times, amperes = self.wires.current(start_s, min(start_s + length_s, self.clock.now()))
        knots = np.append(np.asarray(times) - start_s, length_s).clip(0, length_s)
        charge = np.concatenate(([0], np.cumsum(np.diff(knots) * amperes)))
        opens = np.arange(count + 1) * step_s
        means: Floats
        if aperture_s == step_s:
            means = np.diff(np.interp(opens, knots, charge))
        else:
            means = np.interp(opens[:-1] + aperture_s, knots, charge)
            means -= np.interp(opens[:-1], knots, charge)
        means /= aperture_s
        if self.has("overload"):
            means[count // 2 :][:3] = OVERLOAD_A
        return means

    def marker_levels(self, first_s: float, step_s: float, count: int) -> NDArray[np.bool_]:
        level, edges = self._marker(first_s, min(first_s + (count - 1) * step_s, self.clock.now()))
        toggles = np.ceil((np.asarray(edges) - first_s) / step_s).clip(0, count).astype(np.intp)
        runs = np.diff(np.concatenate(([0], toggles, [count])))
        return np.repeat((np.arange(len(runs)) + level) % 2 == 1, runs)

    def _marker(self, start_s: float, end_s: float) -> tuple[bool, Floats]:
        level, edges = self.wires.marker(start_s, end_s)
        if not self._faults & _MARKER_FAULTS:
            return level, edges
        if len(edges):
            self.pending_faults -= self._faults & _MARKER_FAULTS
        return self.has("stuck_marker"), np.empty(0)
