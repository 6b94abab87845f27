"""Tells from the records that a mote is wired in a way that would give a wrong figure."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from motebench.analysis.capture import Reading
from motebench.boards import Board
from motebench.errors import MotebenchError
from motebench_instruments.interfaces import Record

NOISE_SIGMAS = 5.0
IDLE_PARTS, BURST_PARTS = 10, 40
# Far outside the published figures for a sound board, so that only a fault crosses them.
LEAST_ACTIVE_A = {"mica2": 3e-3, "telosb": 0.8e-3}  # above idle, with the processor running
# Between jobs, on a builtin runtime. A floating pin has been seen to raise a sleeping TelosB to
# 0.5 mA. The MTS300 adds 0.7 mA to a Mica2. Contiki leaves the ADC and the radio's crystal on.
MOST_IDLE_A = {"mica2-tinysec": 1.5e-3, "telosb-tinyos": 0.25e-3, "telosb-contiki": 3e-3}
ZERO_OF = {"task": "zero", "idle": "zero", "sleep": "sleep_zero"}
Readings = Mapping[str, Reading]  # named as in a capture


class WiringFault(MotebenchError):
    """Taking the capture again will not help."""


class _Level(NamedTuple):
    amperes: float
    doubt_a: float


def check_zeros(readings: Readings) -> None:
    for name in set(ZERO_OF.values()) & set(readings):
        zero = _level(readings[name], None)
        if abs(zero.amperes) > zero.doubt_a:
            raise WiringFault(
                f"{_ma(zero.amperes)} flows with the supply off, beyond the meter's offset of "
                f"{_ma(zero.doubt_a)}: the mote is fed through its UART, trigger or marker wire"
            )


def check_headroom(readings: Readings, supply_v: float, board: Board) -> None:
    for name in [name for name in ZERO_OF if name in readings]:
        reading, zero = readings[name], readings.get(ZERO_OF[name])
        peak_a = float(reading.record.current_a.max()) - (_mean(zero) if zero else 0.0)
        burden_ohm = reading.settings.burden_ohm
        if (left_v := supply_v - peak_a * burden_ohm) < board.min_supply_v:
            raise WiringFault(
                f"brown-out: {_ma(peak_a)} through {burden_ohm:.3g} Ω leaves the mote "
                f"{left_v:.2f} V of the supply's {supply_v:.2f} V, and a {board.name} needs "
                f"{board.min_supply_v:g} V; use a smaller shunt, or raise supply.volts"
            )


def check_computing(readings: Readings, window: slice, board: Board) -> None:
    """The processor ran throughout that part of the task's record."""
    task, idle = readings["task"], readings["idle"]
    samples = task.record.current_a[window]
    if not len(samples):
        return
    rise_a = float(samples.mean(dtype=np.float64)) - _quietest(idle)
    doubt_a = task.settings.accuracy.residual_a + _noise(idle, len(samples))
    if rise_a + doubt_a < LEAST_ACTIVE_A[board.name]:
        raise _bypassed(rise_a, board)


def check_burst(reading: Reading, burst_s: float, board: Board) -> None:
    """Somewhere in the record, the processor ran for `burst_s`."""
    record = reading.record
    means = part_means(record, BURST_PARTS)
    part_s = len(record.current_a) * record.step_s / len(means)
    rise_a = max(means) - min(means)
    if rise_a < LEAST_ACTIVE_A[board.name] * min(1.0, burst_s / (2 * part_s)):
        raise _bypassed(rise_a, board)


def _bypassed(rise_a: float, board: Board) -> WiringFault:
    return WiringFault(
        f"the current rises by {_ma(rise_a)} while the mote computes, and a {board.name} takes at "
        f"least {_ma(LEAST_ACTIVE_A[board.name])}: it is fed past the shunt, from USB or a "
        "programming board, or the meter's leads are reversed or off, or shunt_ohm is too large"
    )


def check_idle(readings: Readings, most_a: float) -> None:
    name = "sleep" if "sleep" in readings else "idle"
    reading = readings[name]
    idle = _level(reading, readings.get(ZERO_OF[name]))
    if idle.amperes < -idle.doubt_a:
        raise WiringFault(
            f"the idle current is {_ma(idle.amperes)}: the mote is fed from USB or through its "
            "signal wires, or the meter's leads are reversed"
        )
    floor_a = idle.amperes - (_mean(reading) - _quietest(reading))
    if floor_a - idle.doubt_a > most_a:
        raise WiringFault(
            f"the idle mote draws {_ma(floor_a)}, and with this image it should take under "
            f"{_ma(most_a)}: look for a floating pin, or a load on the marker or UART wires"
        )


def _level(reading: Reading, zero: Reading | None) -> _Level:
    accuracy = reading.settings.accuracy
    doubt_a = accuracy.residual_a + _noise(reading)
    if zero is None:
        return _Level(_mean(reading), doubt_a + accuracy.offset_a)
    return _Level(_mean(reading) - _mean(zero), doubt_a + accuracy.residual_a + _noise(zero))


def _mean(reading: Reading) -> float:
    return float(reading.record.current_a.mean(dtype=np.float64))


def _quietest(reading: Reading) -> float:
    """The mean of the part with the least current, so that wake-ups do not count."""
    return min(part_means(reading.record, IDLE_PARTS))


def part_means(record: Record, count: int) -> list[float]:
    parts = np.array_split(record.current_a, min(count, len(record.current_a)))
    return [float(part.mean(dtype=np.float64)) for part in parts]


def _noise(reading: Reading, count: int | None = None) -> float:
    """A bound on the noise in a mean of `count` samples."""
    samples = reading.record.current_a
    return NOISE_SIGMAS * float(samples.std(dtype=np.float64)) / math.sqrt(count or len(samples))


def _ma(amperes: float) -> str:
    return f"{amperes * 1e3:.3g} mA"
