"""One replicate of a point, as the instruments and the mote gave it."""

from dataclasses import dataclass

from motebench_instruments.interfaces import Record, Settings, Voltage


@dataclass(frozen=True)
class Reading:
    record: Record
    settings: Settings


@dataclass(frozen=True)
class Truth:
    """The emulator's exact figures. They test the chain, which never reads them."""

    energy_j: float
    charge_c: float
    duration_s: float
    idle_power_w: float
    idle_current_a: float


@dataclass(frozen=True)
class Conditions:
    """All that a capture holds beside its records."""

    repeat: int
    steady: bool  # the current is level across the window, as in a loop of computation
    supply: Voltage
    shunt_tolerance: float
    mote_duration_s: float  # the window by the mote's own crystal
    mote_tick_s: float
    stack_bytes: int
    cycles: int | None  # active in the window, less an empty loop's; None if not countable
    bench_s: float
    truth: Truth | None
    exact_edges: bool = False  # the window is a whole number of samples, as cut from a log
    shortest_window_s: float = 0.0  # of the empty task run once; only in that task's captures


@dataclass(frozen=True)
class Capture:
    """`readings` has "task" and "idle" on one range, and may have "sleep" on a finer one.

    "zero" and "sleep_zero" are the same ranges with the supply off.
    """

    readings: dict[str, Reading]
    conditions: Conditions
