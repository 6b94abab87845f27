"""What a run folder holds of one network point, and the figures that follow from it."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from motebench.analysis.figures import Figure
from motebench.analysis.uncertainty import CONFIDENCE, Estimate, average, within
from motebench.network.recording import read_recording
from motebench.network.replicate import Outcome, Recorded, outcome_of
from motebench.network.scenario import Paired
from motebench.network.scenarios import find_scenario
from motebench.runner.ledger import BaseLedger, Ledgers
from motebench.storage.captures import store_checked
from motebench.storage.manifest import PointEntry

UNSEEN_EVENTS = -math.log(1 - CONFIDENCE)  # Poisson's upper limit when none was seen


class NetworkLedger(BaseLedger[Outcome]):
    def add_replicate(self, index: int, recorded: Recorded) -> None:
        store_checked(self.folder, index, recorded.encoded)
        self._keep(index, recorded.outcome)

    def _read_file(self, index: int, path: Path) -> None:
        self._keep(index, outcome_of(read_recording(path)))

    def _keep(self, index: int, outcome: Outcome) -> None:
        self.measurements[index] = outcome
        if index == 0:
            self.settings = {"motes": outcome.motes, "duration_s": outcome.duration_s}

    def _main_value(self, measurement: Outcome) -> float:
        return next(iter(measurement.figures.values()))

    def _bench_s(self, measurement: Outcome) -> float:
        return measurement.bench_s

    def series(self, metric: str) -> list[float]:
        """In the order of the seeds. Empty unless every replicate has the metric."""
        values = [o.figures[metric] for o in self.in_order if metric in o.figures]
        return values if len(values) == self.wanted else []


def network_figures(
    point: PointEntry, complete: Sequence[PointEntry], ledgers: Ledgers
) -> dict[str, Figure]:
    """The mean of each metric, then the paired differences if the baseline is `complete` too."""
    scenario, own = find_scenario(point.task), ledgers[point.id]
    assert isinstance(own, NetworkLedger)
    series = {metric: own.series(metric) for metric in own.in_order[0].figures}
    steps = dict(own.in_order[0].steps)
    factor, level = scenario.baseline
    wanted = (point.task, {**point.levels, factor: level})
    base = next((ledgers[p.id] for p in complete if (p.task, p.levels) == wanted), own)
    if base is not own and isinstance(base, NetworkLedger):
        for paired in scenario.paired:
            values = own.series(paired.metric), base.series(paired.metric)
            series[paired.name] = _differences(paired, *values)
            if series[paired.name] and paired.metric in steps:
                scale = fmean(values[1]) if paired.relative else 1
                steps[paired.name] = steps[paired.metric] / scale
    return {
        metric: _mean(values, f"{point.id} {metric}", own.protocol.captures, steps.get(metric, 0))
        for metric, values in series.items()
        if values
    }


def _mean(values: list[float], name: str, first_stage: int, step: float) -> Figure:
    """Counts that agree, or nearly, are not exact: a rare loss may simply not have come up."""
    mean = average([Estimate(value) for value in values], name, first_stage)
    if mean.half_width < (least := UNSEEN_EVENTS * step / len(values)):
        mean += within(0.0, "scatter", name, least)
    return Figure(mean, len(values))


def _differences(paired: Paired, own: list[float], base: list[float]) -> list[float]:
    pairs = list(zip(own, base, strict=False))  # a target precision can give one of them more
    if not (paired.relative and pairs):
        return [value - before for value, before in pairs]
    mean, mean_before = map(fmean, zip(*pairs, strict=True))
    if not mean_before:
        return []
    # A mean of ratios would be biased. These average to the ratio of means, with its scatter.
    ratio = mean / mean_before
    return [ratio - 1 + (value - ratio * before) / mean_before for value, before in pairs]
