"""Hands out pilots and captures until every point is complete or has failed."""

import heapq
import logging
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from random import Random

from motebench.errors import CaptureFault, MotebenchError
from motebench.network.replicate import NetworkJob, Recorded
from motebench.network.scenario import Scenario
from motebench.runner.jobs import AnyJob, Job, Plan, Result, derived_seed
from motebench.runner.ledger import Ledger, Ledgers
from motebench.runner.network_ledger import NetworkLedger
from motebench.runner.preparation import EMPTY_TASK, Prepared
from motebench.runner.progress import Progress
from motebench.runner.workers import Workers
from motebench.storage.manifest import Manifest
from motebench_instruments.errors import BadRecord, InstrumentError, Overload

log = logging.getLogger(__name__)
ATTEMPTS = 8
PILOT = -1


@dataclass(frozen=True, order=True)
class _Turn:
    """Sorts so that the points of one image alternate, and slow drift falls on them alike."""

    image: int
    index: int
    point: int
    attempt: int = 0
    overloads: int = 0


class Schedule:
    def __init__(self, prepared: Prepared, manifest: Manifest, ledgers: Ledgers) -> None:
        self._prepared, self._manifest = prepared, manifest
        self._points = prepared.points
        self._ledgers = [ledgers[point.id] for point in self._points]
        order = {sha256: number for number, sha256 in enumerate(manifest.images)}
        self._image_order = [order[prepared.image_of(point).sha256] for point in self._points]
        self._waiting: list[_Turn] = []
        self._issued: set[tuple[int, int]] = set()
        self._done = 0
        for number in range(len(self._points)):
            self._extend(number)

    def run(self, workers: Workers, progress: Progress) -> None:
        running: dict[Future[Result], tuple[_Turn, AnyJob]] = {}
        while self._waiting or running:
            while self._waiting and len(running) < workers.width:
                turn = heapq.heappop(self._waiting)
                if self._points[turn.point].id not in self._manifest.failures:
                    job = self._job(turn)
                    running[workers.submit(job)] = turn, job
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                self._settle(future, *running.pop(future))
            progress("Measuring", self._done, self._done + len(running) + self._remaining())

    def _remaining(self) -> int:
        unplanned = (ledger for ledger in self._ledgers if ledger.needs_pilot)
        return len(self._waiting) + sum(ledger.protocol.captures for ledger in unplanned)

    def _extend(self, number: int) -> None:
        ledger = self._ledgers[number]
        for index in [PILOT] if ledger.needs_pilot else range(ledger.wanted):
            if index not in ledger.measurements and (number, index) not in self._issued:
                self._issued.add((number, index))
                heapq.heappush(self._waiting, _Turn(self._image_order[number], index, number))

    def _job(self, turn: _Turn) -> AnyJob:
        point, ledger = self._points[turn.point], self._ledgers[turn.point]
        task = point.task
        if isinstance(task, Scenario):
            return self._network_job(task, turn)
        assert isinstance(ledger, Ledger)
        seed = derived_seed(self._manifest.seed, point.id, turn.index, turn.attempt)
        return Job(
            testbed=self._prepared.testbed,
            run_seed=self._manifest.seed,
            point=point.id,
            seed=seed,
            image=self._prepared.image_of(point),
            board=self._prepared.boards[task.target],
            trial=task.trial(point.levels, Random(seed)),
            computes=task.computes,
            idle_s=task.idle_s,
            slack_s=task.slack_s,
            fixed_repeat=None if task.name == EMPTY_TASK else ledger.protocol.repeat,
            precision=ledger.protocol.target_precision,
            plan=ledger.plan and _widened(ledger.plan, turn),
        )

    def _network_job(self, scenario: Scenario, turn: _Turn) -> NetworkJob:
        """The seed omits the compared factor, so that replicates pair up. A second attempt keeps
        it on real motes; on emulated ones it would fail in the same way."""
        prepared, point = self._prepared, self._points[turn.point]
        shared = sorted(item for item in point.levels.items() if item[0] != scenario.baseline[0])
        again = [turn.attempt] if turn.attempt and prepared.testbed.kind != "lab" else []
        return NetworkJob(
            testbed=prepared.testbed,
            task=scenario.name,
            levels=point.levels,
            topology=prepared.loaded.experiment.topology,
            seed=derived_seed(self._manifest.seed, scenario.name, shared, turn.index, *again),
            image=prepared.image_of(point),
            board=prepared.boards[scenario.target],
        )

    def _settle(self, future: Future[Result], turn: _Turn, job: AnyJob) -> None:
        try:
            self._accept(future.result(), turn, job)
        except (CaptureFault, BadRecord) as fault:
            self._retry(turn, fault)
        except (MotebenchError, InstrumentError) as error:
            self._fail(turn, str(error))

    def _accept(self, result: Result, turn: _Turn, job: AnyJob) -> None:
        point, ledger = self._points[turn.point], self._ledgers[turn.point]
        if isinstance(result, Recorded):
            assert isinstance(ledger, NetworkLedger)
            ledger.add_replicate(turn.index, result)
        elif isinstance(result, Plan):
            assert isinstance(ledger, Ledger)
            ledger.add_plan(result)
        else:
            assert isinstance(ledger, Ledger) and isinstance(job, Job)
            repeat = result.measurement.conditions.repeat
            point.task.check(point.levels, job.trial, repeat, result.output, result.peer_output)
            ledger.add_capture(turn.index, result)
        self._done += 1
        ends_first_stage = turn.index < ledger.protocol.captures <= len(ledger.measurements)
        if turn.index == PILOT or ends_first_stage:
            self._extend(turn.point)

    def _retry(self, turn: _Turn, fault: Exception) -> None:
        if turn.attempt + 1 == ATTEMPTS:
            return self._fail(turn, f"{fault} ({ATTEMPTS} attempts)")
        log.info("%s: %s; trying again", self._points[turn.point].label, fault)
        self._manifest.retries += 1
        overloads = turn.overloads + isinstance(fault, Overload)
        heapq.heappush(self._waiting, replace(turn, attempt=turn.attempt + 1, overloads=overloads))

    def _fail(self, turn: _Turn, reason: str) -> None:
        point = self._points[turn.point]
        if point.id not in self._manifest.failures:
            log.warning("%s failed: %s", point.label, reason)
            self._manifest.failures[point.id] = reason


def _widened(plan: Plan, turn: _Turn) -> Plan:
    """One fault may be chance. After more, the pilot's range or length is at fault."""
    wider, longer = 2 ** max(0, turn.overloads - 1), 1.5 ** max(0, turn.attempt - 1)
    return replace(
        plan,
        peak_a=plan.peak_a * wider,
        sleep_peak_a=plan.sleep_peak_a and min(plan.sleep_peak_a * wider**3, plan.peak_a),
        record_s=plan.record_s * longer,
    )
