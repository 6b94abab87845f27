"""Combines the captures of a point into figures per operation."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from motebench.analysis.capture import Conditions, Truth
from motebench.analysis.measurement import Measurement
from motebench.analysis.uncertainty import Estimate, average

_PER_OPERATION = ("energy", "net_energy", "charge", "duration")


@dataclass(frozen=True)
class Figure:
    estimate: Estimate
    n: int = 1
    truth: float | None = None

    def less(self, other: "Figure", times: Estimate) -> "Figure":
        estimate = self.estimate - other.estimate * times
        if self.truth is None or other.truth is None:
            return Figure(estimate, self.n)
        return Figure(estimate, self.n, self.truth - other.truth * times.value)


def metered_figures(
    measurements: Sequence[Measurement], point: str, first_stage: int, kind: str = "scatter"
) -> dict[str, Figure]:
    """Energy, charge and duration of one operation with its loop; idle current; cycles."""
    figures = {}
    for metric in (*_PER_OPERATION, "idle_current"):
        replicates = [m.metrics[metric] / _operations(m.conditions, metric) for m in measurements]
        truths = [
            _true_value(m.conditions.truth, metric) / _operations(m.conditions, metric)
            for m in measurements
            if m.conditions.truth
        ]
        estimate = average(replicates, f"{point} {metric}", first_stage, kind)
        figures[metric] = Figure(estimate, len(replicates), fmean(truths) if truths else None)
    conditions = [measurement.conditions for measurement in measurements]
    if counts := [Estimate(c.cycles / c.repeat) for c in conditions if c.cycles is not None]:
        figures["cycles"] = Figure(average(counts, f"{point} cycles", first_stage), len(counts))
    return figures


class Overhead:
    """What the loop and the marker cost, from the empty task's captures."""

    def __init__(self, measurements: Sequence[Measurement], point: str, first_stage: int) -> None:
        self._figures = metered_figures(measurements, point, first_stage, "baseline")
        self._repeat = measurements[0].conditions.repeat
        shortest = [Estimate(m.conditions.shortest_window_s) for m in measurements]
        once = average(shortest, f"{point} shortest window", first_stage, "baseline")
        self._marker_laps = once / self._figures["duration"].estimate.value - 1.0

    def taken_from(self, task: dict[str, Figure], repeat: int) -> dict[str, Figure]:
        """Each operation bears one lap of the loop, and its share of the marker's fixed cost."""
        laps = self._marker_laps * (1 / repeat - 1 / self._repeat) + 1.0
        figures = {name: task[name].less(self._figures[name], laps) for name in _PER_OPERATION}
        return task | figures | {"idle_current": self._figures["idle_current"]}


def _operations(conditions: Conditions, metric: str) -> int:
    return conditions.repeat if metric in _PER_OPERATION else 1


def _true_value(truth: Truth, metric: str) -> float:
    return {
        "energy": truth.energy_j,
        "net_energy": truth.energy_j - truth.idle_power_w * truth.duration_s,
        "charge": truth.charge_c,
        "duration": truth.duration_s,
        "idle_current": truth.idle_current_a,
    }[metric]
