"""Figures that carry their errors by source, so that shared errors cancel in ratios."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

CONFIDENCE = 0.99
_CELLS = 200  # across half the span of the summed limits


class Source(NamedTuple):
    """One independent error. Figures that name the same source share it."""

    kind: str  # its line in the budget, such as "scatter" or "gain"
    name: str
    freedom: int = 0  # Student's t with these degrees of freedom; 0 is uniform within limits


@dataclass(frozen=True)
class Estimate:
    """`terms` holds a signed standard error for a t source, and a signed limit for the others."""

    value: float
    terms: Mapping[Source, float] = field(default_factory=dict)

    def __add__(self, other: "Estimate | float") -> "Estimate":
        other = _estimate(other)
        return _linear(self.value + other.value, [(1.0, self), (1.0, other)])

    def __sub__(self, other: "Estimate | float") -> "Estimate":
        return self + _estimate(other) * -1.0

    def __mul__(self, other: "Estimate | float") -> "Estimate":
        other = _estimate(other)
        return _linear(self.value * other.value, [(other.value, self), (self.value, other)])

    def __truediv__(self, other: "Estimate | float") -> "Estimate":
        """First order: sound while the divisor's interval is a small part of it."""
        other = _estimate(other)
        ratio = self.value / other.value
        return _linear(ratio, [(1 / other.value, self), (-ratio / other.value, other)])

    @cached_property
    def half_width(self) -> float:
        return _half_width(self.terms)

    @property
    def low(self) -> float:
        return self.value - self.half_width

    @property
    def high(self) -> float:
        return self.value + self.half_width

    def budget(self) -> dict[str, float]:
        """The half-width that each kind of error would give alone."""
        kinds: dict[str, dict[Source, float]] = defaultdict(dict)
        for source, size in self.terms.items():
            kinds[source.kind][source] = size
        return {kind: _half_width(terms) for kind, terms in kinds.items()}


def within(value: float, kind: str, name: str, limit: float) -> Estimate:
    """A value known to lie within ±`limit`."""
    return Estimate(value, {Source(kind, name): limit} if limit else {})


def average(
    replicates: Sequence[Estimate], name: str, first_stage: int | None = None, kind: str = "scatter"
) -> Estimate:
    """The mean, with its scatter. Errors that the replicates share do not shrink.

    Where the count was chosen from the spread of the first replicates, only those may estimate
    the spread (Stein, 1945); the interval then keeps its coverage.
    """
    count = len(replicates)
    mean = _linear(fmean(r.value for r in replicates), [(1 / count, r) for r in replicates])
    sample = [r.value for r in replicates[:first_stage]]
    error = stdev(sample) / math.sqrt(count)
    return mean + Estimate(0.0, {Source(kind, name, len(sample) - 1): error})


def replicates_needed(first_stage: Sequence[float], precision: float) -> int:
    """How many bring the scatter's half-width down to the fraction `precision` of the mean."""
    wanted = precision * abs(fmean(first_stage))
    if wanted == 0:
        return len(first_stage)
    spread = _t_quantile(len(first_stage) - 1) * stdev(first_stage)
    return max(len(first_stage), math.ceil((spread / wanted) ** 2))


def _estimate(value: Estimate | float) -> Estimate:
    return value if isinstance(value, Estimate) else Estimate(value)


def _linear(value: float, parts: Iterable[tuple[float, Estimate]]) -> Estimate:
    terms: dict[Source, float] = defaultdict(float)
    for weight, part in parts:
        for source, size in part.terms.items():
            terms[source] += weight * size
    return Estimate(value, {source: size for source, size in terms.items() if size})


def _t_quantile(freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + CONFIDENCE) / 2))


def _half_width(terms: Mapping[Source, float]) -> float:
    """The quantile of the errors' sum. A normal factor would overstate one limit by half."""
    limits = [abs(size) for source, size in terms.items() if not source.freedom]
    error, freedom = _pooled([(size, s.freedom) for s, size in terms.items() if s.freedom])
    scatter = error * _t_quantile(freedom) if error else 0.0
    if sum(limits) <= scatter * 1e-3:
        return scatter
    offsets, weights = _sum_of_uniforms(limits)
    cell = offsets[1] - offsets[0]
    if scatter < cell:
        return float(np.interp((1 + CONFIDENCE) / 2, np.cumsum(weights), offsets + cell / 2))
    return _quantile_with_t(offsets, weights, error, freedom, scatter)


def _pooled(errors: Sequence[tuple[float, int]]) -> tuple[float, float]:
    """Welch and Satterthwaite's standard error and degrees of freedom."""
    total = math.hypot(*(error for error, _ in errors))
    if total == 0:
        return 0.0, 1.0
    return total, 1 / sum((error / total) ** 4 / freedom for error, freedom in errors)


def _sum_of_uniforms(limits: Sequence[float]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    cell = sum(limits) / _CELLS
    weights = np.ones(1)
    for limit in limits:
        reach = math.ceil(limit / cell)
        overlap = np.clip(limit / cell + 0.5 - np.abs(np.arange(-reach, reach + 1)), 0, 1)
        weights = np.convolve(weights, overlap / overlap.sum())
    extent = len(weights) // 2 * cell
    return np.linspace(-extent, extent, len(weights)), weights


def _quantile_with_t(
    offsets: NDArray[np.float64],
    weights: NDArray[np.float64],
    error: float,
    freedom: float,
    scatter: float,
) -> float:
    from scipy.special import stdtr

    low, high = scatter, scatter + float(offsets[-1])
    while high - low > high * 1e-3:
        middle = (low + high) / 2
        if np.sum(weights * stdtr(freedom, (middle - offsets) / error)) < (1 + CONFIDENCE) / 2:
            low = middle
        else:
            high = middle
    return high
