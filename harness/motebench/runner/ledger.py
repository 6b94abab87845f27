"""What a run folder holds of one point, and how many more captures the point needs."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any, Generic, NamedTuple, Self, TypeVar

from pydantic import TypeAdapter

from motebench.analysis.measurement import Measurement, measure
from motebench.analysis.uncertainty import replicates_needed
from motebench.experiment.model import MAX_CAPTURES, Protocol
from motebench.runner.jobs import Plan, Taken
from motebench.storage.captures import (
    DamagedCapture,
    read_capture,
    read_checked,
    store_checked,
    stored_files,
)
from motebench_instruments.interfaces import Settings

log = logging.getLogger(__name__)
Kept = TypeVar("Kept")  # what stays in memory of one capture
KEPT_WHOLE = 30  # later captures are read again for the summary, so a night's memory stays flat
_PLAN = TypeAdapter(Plan)


@dataclass
class BaseLedger(ABC, Generic[Kept]):
    folder: Path
    protocol: Protocol
    measurements: dict[int, Kept] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)  # of the first capture

    def read(self, set_aside_damaged: bool) -> Self:
        plans, captures = stored_files(self.folder, ".json"), stored_files(self.folder)
        for index, path in [*plans.items(), *captures.items()]:
            try:
                self._read_file(index, path)
            except DamagedCapture as error:
                if not set_aside_damaged:
                    raise
                log.warning("%s; taking it again", error)
                path.replace(path.with_name(f"{path.name}.damaged"))
        return self

    @abstractmethod
    def _read_file(self, index: int, path: Path) -> None: ...

    @abstractmethod
    def _main_value(self, measurement: Kept) -> float:
        """The figure whose precision the protocol seeks."""

    @abstractmethod
    def _bench_s(self, measurement: Kept) -> float: ...

    @property
    def needs_pilot(self) -> bool:
        return False

    @property
    def wanted(self) -> int:
        """The first stage alone decides the total, which is what keeps the interval honest."""
        protocol = self.protocol
        first = [self.measurements.get(index) for index in range(protocol.captures)]
        stage = [measurement for measurement in first if measurement]
        if protocol.target_precision is None or len(stage) < len(first):
            return protocol.captures
        affordable = int(protocol.time_cap_s / fmean(map(self._bench_s, stage)))
        needed = replicates_needed(list(map(self._main_value, stage)), protocol.target_precision)
        return max(protocol.captures, min(needed, affordable, MAX_CAPTURES))

    @property
    def complete(self) -> bool:
        return not self.needs_pilot and all(i in self.measurements for i in range(self.wanted))

    @property
    def in_order(self) -> list[Kept]:
        return [self.measurements[index] for index in range(self.wanted)]

    @property
    def bench_s(self) -> float:
        return sum(self._bench_s(self.measurements[index]) for index in sorted(self.measurements))


Ledgers = Mapping[str, BaseLedger[Any]]  # by point


class _Brief(NamedTuple):
    net_energy_j: float
    bench_s: float
    measurement: Measurement | None


@dataclass
class Ledger(BaseLedger[_Brief]):
    """Of a metered point."""

    plan: Plan | None = None

    def _read_file(self, index: int, path: Path) -> None:
        if path.suffix == ".json":
            self.plan = _PLAN.validate_json(read_checked(path))
            return
        capture = read_capture(path)
        self._keep(index, measure(capture, self.folder.name), capture.readings["task"].settings)

    def _keep(self, index: int, measurement: Measurement, settings: Settings) -> None:
        self.measurements[index] = _Brief(
            measurement.metrics["net_energy"].value,
            measurement.conditions.bench_s,
            measurement if index < KEPT_WHOLE else None,
        )
        if index == 0:
            self.settings = asdict(settings)

    def whole_measurements(self) -> list[Measurement]:
        paths = stored_files(self.folder)
        return [
            brief.measurement or measure(read_capture(paths[index]), self.folder.name)
            for index, brief in enumerate(self.in_order)
        ]

    def add_plan(self, plan: Plan) -> None:
        store_checked(self.folder, 0, _PLAN.dump_json(plan), ".json")
        self.plan = plan

    def add_capture(self, index: int, taken: Taken) -> None:
        store_checked(self.folder, index, taken.encoded)
        self._keep(index, taken.measurement, taken.settings)

    def _main_value(self, measurement: _Brief) -> float:
        return measurement.net_energy_j

    def _bench_s(self, measurement: _Brief) -> float:
        return measurement.bench_s

    @property
    def needs_pilot(self) -> bool:
        return self.plan is None

    @property
    def bench_s(self) -> float:
        return super().bench_s + (self.plan.bench_s if self.plan else 0.0)
