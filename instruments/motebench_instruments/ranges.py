"""Input ranges, and the ladders of values that instruments offer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Range:
    """One row of a datasheet's accuracy table."""

    full_scale: float  # amperes or volts
    percent_of_reading: float
    percent_of_range: float
    burden_ohm: float = 0.0
    burden_tolerance: float = 0.1  # assumed: datasheets give only a limit or a typical value

    @property
    def gain(self) -> float:
        return self.percent_of_reading / 100

    @property
    def offset(self) -> float:
        return self.percent_of_range / 100 * self.full_scale


def ladder(mantissas: Sequence[float], low: float, high: float) -> tuple[float, ...]:
    """Such as 1, 2, 5, 10, 20, 50, from `low` to `high`."""
    decades = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    rungs = (float(f"{mantissa}e{decade}") for decade in decades for mantissa in mantissas)
    return tuple(rung for rung in rungs if low <= rung <= high)


def at_least(rungs: Sequence[float], wanted: float) -> float:
    """The first rung that reaches `wanted`, or the last."""
    return next((rung for rung in rungs if rung >= wanted * (1 - 1e-9)), rungs[-1])


def nearest_count(counts: Sequence[int], wanted: float) -> int:
    return min(counts, key=lambda count: abs(math.log(count / wanted)))
