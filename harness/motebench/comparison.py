"""Ratios between two runs, row by row."""

from collections.abc import Collection
from dataclasses import dataclass
from math import copysign

from motebench.analysis.uncertainty import Estimate
from motebench.errors import MotebenchError, unknown
from motebench.storage.manifest import Manifest
from motebench.storage.run import Run
from motebench.storage.summary import Row
from motebench.units import BENEFITS

_INSTRUMENT_KINDS = ("gain", "shunt", "supply", "time base")
_LARGEST_DIVISOR_ERROR = 0.3  # beyond it, a first-order ratio misleads


@dataclass(frozen=True)
class Change:
    before: Row
    after: Row
    difference: Estimate
    ratio: Estimate | None  # None where the first figure cannot be told from zero
    worse: bool  # by more than the threshold, beyond doubt


@dataclass(frozen=True)
class Comparison:
    before: Run
    after: Run
    changes: list[Change]
    missing: list[str]  # points of the first run that the second lacks

    @property
    def provenance(self) -> str:
        return f"First: {_origin(self.before)}. Second: {_origin(self.after)}."


def _origin(run: Run) -> str:
    runtimes = " and ".join(sorted({row.runtime for row in run.rows}))
    return f"{run.manifest.source_label}, {runtimes}{', quick' if run.manifest.quick else ''}"


def compare(
    before: Run, after: Run, metrics: Collection[str] = (), threshold: float | None = None
) -> Comparison:
    """`threshold` is a fraction. The same instruments' errors cancel; different ones' add."""
    available = list(dict.fromkeys(row.metric for row in before.rows))
    for metric in metrics:
        if metric not in available:
            raise MotebenchError(unknown("metric", metric, available))
    shared = _INSTRUMENT_KINDS if _same_instruments(before.manifest, after.manifest) else ()
    later = {(row.point, row.metric): row for row in after.rows}
    changes = [
        _change(row, later[row.point, row.metric], shared, threshold)
        for row in before.rows
        if (row.point, row.metric) in later and row.metric in (metrics or available)
    ]
    if not changes:
        raise MotebenchError(f"{before.folder} and {after.folder} have no figure in common")
    present = {row.point for row in after.rows}
    missing = dict.fromkeys(row.point for row in before.rows if row.point not in present)
    return Comparison(before, after, changes, list(missing))


def _same_instruments(first: Manifest, second: Manifest) -> bool:
    """A virtual instrument's errors are drawn from the seed."""
    return (
        first.source == second.source
        and first.instruments == second.instruments
        and all(first.testbed.get(k) == second.testbed.get(k) for k in ("meter", "virtual"))
        and (first.source == "measured" or first.seed == second.seed)
    )


def _change(before: Row, after: Row, shared: Collection[str], threshold: float | None) -> Change:
    old = before.estimate
    terms = {
        source if source.kind in shared else source._replace(name=f"second {source.name}"): size
        for source, size in after.estimate.terms.items()
    }
    new = Estimate(after.estimate.value, terms)
    known = old.half_width < _LARGEST_DIVISOR_ERROR * abs(old.value)
    loss = old - new if before.metric in BENEFITS else new - old
    worse = threshold is not None and (loss - old * copysign(threshold, old.value)).low > 0
    return Change(before, after, new - old, new / old if known else None, worse)
