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

    def less(self, other: "Figure") -> "Figure":
        known = self.truth is not None and other.truth is not None
        truth = (self.truth or 0.0) - (other.truth or 0.0) if known else None
        return Figure(self.estimate - other.estimate, self.n, truth)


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


def less_overhead(task: dict[str, Figure], empty: dict[str, Figure]) -> dict[str, Figure]:
    """Takes the empty task's loop from a computation, which idles as the empty task does."""
    figures = {metric: task[metric].less(empty[metric]) for metric in _PER_OPERATION}
    return task | figures | {"idle_current": empty["idle_current"]}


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
