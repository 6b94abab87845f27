"""What a run folder holds of one point, and how many more captures the point needs."""

import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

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

log = logging.getLogger(__name__)
_PLAN = TypeAdapter(Plan)


@dataclass
class Ledger:
    folder: Path
    protocol: Protocol
    plan: Plan | None = None
    measurements: dict[int, Measurement] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)  # of the first capture

    def read(self, set_aside_damaged: bool) -> "Ledger":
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

    def _read_file(self, index: int, path: Path) -> None:
        if path.suffix == ".json":
            self.plan = _PLAN.validate_json(read_checked(path))
            return
        capture = read_capture(path)
        self.measurements[index] = measure(capture, self.folder.name)
        if index == 0:
            self.settings = asdict(capture.readings["task"].settings)

    def add_plan(self, plan: Plan) -> None:
        store_checked(self.folder, 0, _PLAN.dump_json(plan), ".json")
        self.plan = plan

    def add_capture(self, index: int, taken: Taken) -> None:
        store_checked(self.folder, index, taken.encoded)
        self.measurements[index] = taken.measurement
        if index == 0:
            self.settings = asdict(taken.settings)

    @property
    def wanted(self) -> int:
        """The first stage alone decides the total, which is what keeps the interval honest."""
        protocol = self.protocol
        first = [self.measurements.get(index) for index in range(protocol.captures)]
        stage = [measurement for measurement in first if measurement]
        if protocol.target_precision is None or len(stage) < len(first):
            return protocol.captures
        energies = [m.metrics["net_energy"].value for m in stage]
        affordable = int(protocol.time_cap_s / fmean(m.conditions.bench_s for m in stage))
        needed = replicates_needed(energies, protocol.target_precision)
        return max(protocol.captures, min(needed, affordable, MAX_CAPTURES))

    @property
    def complete(self) -> bool:
        return self.plan is not None and all(i in self.measurements for i in range(self.wanted))

    @property
    def in_order(self) -> list[Measurement]:
        return [self.measurements[index] for index in range(self.wanted)]

    @property
    def bench_s(self) -> float:
        captures = sum(m.conditions.bench_s for _, m in sorted(self.measurements.items()))
        return captures + (self.plan.bench_s if self.plan else 0.0)
