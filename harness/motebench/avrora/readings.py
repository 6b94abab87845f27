"""Avrora's energy log as the records of a capture. No instrument is involved, so none errs."""

import math

import numpy as np

from motebench.analysis.capture import Reading
from motebench.avrora.energy_log import CLOCK_HZ, EnergyLog
from motebench_instruments.interfaces import Accuracy, Record, Settings

SAMPLES = 10_000
MARGIN = 0.15  # of the window, kept on each side of it for plots


def idle_reading(log: EnergyLog, start: int, end: int) -> Reading:
    return _reading(log, start, (end - start) / SAMPLES, SAMPLES, None)


def task_reading(log: EnergyLog, start: int, end: int) -> Reading:
    """The window is a whole number of samples, each an exact mean, so its integral is exact."""
    inside = min(SAMPLES, end - start)
    step = (end - start) / inside
    before, after = (
        max(1, min(math.ceil(MARGIN * inside), int(room / step)))
        for room in (start, log.cycles[-1] - end)
    )
    window = slice(before, before + inside)
    return _reading(log, start - before * step, step, before + inside + after, window)


def _reading(log: EnergyLog, start: float, step: float, count: int, high: slice | None) -> Reading:
    step_s = step / CLOCK_HZ
    current_a = np.diff(log.charge_c(start + step * np.arange(count + 1))) / step_s
    marker = None
    if high:
        marker = np.zeros(count, bool)
        marker[high] = True
    record = Record(current_a.astype(np.float32), marker, step_s, step_s)
    return Reading(record, Settings(0.0, step_s, step_s, count, 0.0, Accuracy(0.0, 0.0, 0.0)))
