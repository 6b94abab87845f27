"""Turns one capture into charge, energy and duration, each with its systematic errors."""

import math
from dataclasses import dataclass

import numpy as np

from motebench.analysis.capture import Capture, Conditions, Reading
from motebench.analysis.duty_cycle import whole_cycles
from motebench.analysis.uncertainty import Estimate, within
from motebench.analysis.windows import Window, cut_windows
from motebench.errors import CaptureFault

CRYSTAL_TOLERANCE = 100e-6  # of the mote's clock, over temperature and age
CLOCKS_DISAGREE = 0.03  # the meter's and the mote's durations, beyond their resolutions


@dataclass(frozen=True)
class Measurement:
    """`metrics` are for the whole window, however many operations it holds."""

    metrics: dict[str, Estimate]
    conditions: Conditions


@dataclass(frozen=True)
class _Span:
    """The task's window, before the instruments' errors."""

    window: Window
    duration: Estimate
    edge_charge_c: float  # limit of what the samples cannot tell about the window


def measure(capture: Capture, point: str) -> Measurement:
    """Raises `CaptureFault` for a record that cannot become a number."""
    readings, conditions = capture.readings, capture.conditions
    task, idle = readings["task"], readings["idle"]
    if task.record.marker is None:
        span = _span_by_mote_clock(task, _mean(idle), conditions, point)
    else:
        span = _span_by_marker(task, conditions, point)
    chain = _Chain(task, readings.get("zero"), conditions, point)
    edges = within(0.0, "edges", f"{point} charge", span.edge_charge_c / span.window.duration_s)
    current, power = chain.flow(span.window, edges + chain.residual("offset", "task"))
    idle_current, idle_power = chain.flow(_whole(idle), chain.residual("baseline", "idle"))
    if sleep := readings.get("sleep"):
        fine = _Chain(sleep, readings.get("sleep_zero"), conditions, point)
        idle_current, _ = fine.flow(_whole(sleep), fine.residual("baseline", "sleep"))
    metrics = {
        "energy": power * span.duration,
        "net_energy": (power - idle_power) * span.duration,
        "charge": current * span.duration,
        "duration": span.duration,
        "idle_current": idle_current,
    }
    return Measurement(metrics, conditions)


def zero_offset(capture: Capture) -> float:
    """What the meter reads on the task's range when no current flows."""
    zero = capture.readings.get("zero")
    return _mean(zero) if zero else 0.0


class _Chain:
    """The errors between the true current and a reading on one range."""

    def __init__(self, reading: Reading, zero: Reading | None, conditions: Conditions, point: str):
        settings = reading.settings
        self._accuracy = accuracy = settings.accuracy
        self._range = name = f"{settings.range_a:.6g} A"
        self._point = point
        self._zero_a = _mean(zero) if zero else 0.0
        limit = accuracy.residual_a if zero else accuracy.offset_a
        self._offset = within(0.0, "offset", name, limit)
        self._gain = within(1.0, "gain", name, accuracy.gain)
        self._shunt = within(1.0, "shunt", "shunt", conditions.shunt_tolerance)
        burden = settings.burden_ohm
        self._burden = within(burden, "shunt", f"burden on {name}", burden * accuracy.burden)
        supply = conditions.supply
        self._supply = within(supply.volts, "supply", "supply", supply.tolerance_v)

    def residual(self, kind: str, record: str) -> Estimate:
        name = f"{self._point} {record} on {self._range}"
        return within(0.0, kind, name, self._accuracy.residual_a)

    def flow(self, window: Window, error_a: Estimate) -> tuple[Estimate, Estimate]:
        """Mean current, and mean power at the voltage that the mote had."""
        window = window.less_offset(self._zero_a)
        scale = self._gain / self._shunt
        current = (self._offset + error_a + window.charge_c / window.duration_s) * scale
        square = scale * scale * (window.current_squared_a2s / window.duration_s)
        return current, self._supply * current - self._burden * self._shunt * square


def _mean(reading: Reading) -> float:
    window = _whole(reading)
    return window.charge_c / window.duration_s


def _whole(reading: Reading) -> Window:
    cycles = whole_cycles(reading.record.current_a)
    return _integral(reading, cycles.start, cycles.stop)


def _integral(reading: Reading, first: int, end: int) -> Window:
    samples = reading.record.current_a[first:end].astype(np.float64)
    if not len(samples) or not np.isfinite(samples).all():
        raise CaptureFault("the record is empty, or has lost or over-range samples")
    step = reading.record.step_s
    charge, squared = float(samples.sum()) * step, float(np.square(samples).sum()) * step
    return Window(0.0, len(samples) * step, charge, squared, len(samples))


def marker_window(task: Reading) -> Window:
    """The one whole window of a record that has a marker channel."""
    record = task.record
    assert record.marker is not None
    windows = cut_windows(record.current_a, record.marker, record.step_s, record.start_s)
    if len(windows) != 1:
        raise CaptureFault(f"the marker rose {len(windows)} times in the record, not once")
    if not windows[0].whole:
        raise CaptureFault(f"the marker window is unusable: {', '.join(windows[0].faults)}")
    return windows[0]


def _span_by_marker(task: Reading, conditions: Conditions, point: str) -> _Span:
    record, window = task.record, marker_window(task)
    allowed = CLOCKS_DISAGREE * window.duration_s + 2 * (record.step_s + conditions.mote_tick_s)
    if abs(window.duration_s - conditions.mote_duration_s) > allowed:
        raise CaptureFault(
            f"the meter saw a window of {window.duration_s:.6g} s, and the mote's clock one of "
            f"{conditions.mote_duration_s:.6g} s"
        )
    if conditions.exact_edges:
        return _Span(window, Estimate(window.duration_s), 0.0)
    first = round((window.start_s - record.start_s) / record.step_s + 0.5)
    last = first + window.sample_count - 1
    duration = within(window.duration_s, "edges", f"{point} duration", record.step_s)
    duration *= within(1.0, "time base", "meter", task.settings.accuracy.time_base)
    # A sample at an edge is part inside the window and part outside.
    jumps = np.ptp(record.current_a[max(first - 2, 0) : first + 2]) + np.ptp(
        record.current_a[max(last - 1, 0) : last + 3]
    )
    edges = float(jumps) * (record.aperture_s / 4 + abs(record.marker_delay_s))
    return _Span(window, duration, edges + _blind_charge(task, first, last + 1))


def _span_by_mote_clock(task: Reading, idle_a: float, conditions: Conditions, point: str) -> _Span:
    """The record starts at the marker's edge, and the mote says how long the window was."""
    record, length_s = task.record, conditions.mote_duration_s
    time_base = task.settings.accuracy.time_base
    jitter_s = task.settings.accuracy.start_s
    doubt_s = conditions.mote_tick_s + jitter_s + length_s * (time_base + CRYSTAL_TOLERANCE)
    half, step = record.aperture_s / 2, record.step_s
    first = max(0, math.ceil((half - record.start_s) / step - 1e-9))
    end = math.floor((length_s - doubt_s - half - record.start_s) / step) + 1
    after = math.ceil((length_s + doubt_s + half - record.start_s) / step)
    if end - first < 1:
        raise CaptureFault(
            f"a window of {length_s:.3g} s is too short for a meter that reads every {step:.3g} s"
        )
    if after > len(record.current_a):
        raise CaptureFault("the record ends before the task does")
    inside = _integral(task, first, end)
    duration = within(length_s, "edges", f"{point} duration", conditions.mote_tick_s)
    duration *= within(1.0, "time base", "mote", CRYSTAL_TOLERANCE)
    if conditions.steady:
        return _Span(inside, duration, 0.0)
    samples = record.current_a.astype(np.float64)
    head_s = record.start_s + (first - 0.5) * step
    tail_s = length_s - head_s - inside.duration_s
    # The tail either goes on at the last whole sample's level, or holds all that is not idle.
    continued = samples[end - 1] * tail_s
    remaining = float((samples[end:after] - idle_a).sum()) * step + idle_a * tail_s
    # Before the first whole sample, the current is somewhere between idle and that sample.
    unseen_s = record.start_s + first * step - half
    rise = (samples[first] - idle_a) * unseen_s / 2
    charge = inside.charge_c + samples[first] * head_s - rise + (continued + remaining) / 2
    squared = inside.current_squared_a2s * length_s / inside.duration_s
    window = Window(0.0, length_s, float(charge), squared, inside.sample_count)
    swing_a = float(np.ptp(samples[first:after]))
    edges = math.hypot(
        (continued - remaining) / 2, rise, (jitter_s + length_s * time_base / 2) * swing_a
    )
    return _Span(window, duration, edges + _blind_charge(task, first, end))


def _blind_charge(task: Reading, first: int, end: int) -> float:
    """A step in the current can lie anywhere in the time between two apertures."""
    record = task.record
    blind_s = max(0.0, record.step_s - record.aperture_s)
    jumps = np.diff(record.current_a[first:end].astype(np.float64))
    return blind_s / 2 * math.sqrt(float(np.square(jumps).sum()))
