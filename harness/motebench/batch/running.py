"""Runs a plan. The same plan again goes on where an unfinished batch stopped."""

import hashlib
import logging
import uuid
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from motebench.batch.forecast import check_disk, estimate_s
from motebench.batch.plan import PLANS, Entry
from motebench.errors import MotebenchError
from motebench.experiment.loading import folder_name
from motebench.runner.preparation import Prepared, prepare
from motebench.runner.progress import Progress
from motebench.runner.running import check_placement, check_unchanged, complete, opened
from motebench.runner.workers import Placement
from motebench.storage.files import write_atomically
from motebench.storage.locks import exclusive
from motebench.storage.run import Run, runs_in
from motebench_instruments.errors import InstrumentError

log = logging.getLogger(__name__)


@dataclass
class Outcome:
    """One entry of the plan. `error` says why it stopped short, if it did."""

    prepared: Prepared
    seed: int
    tag: str
    run: Run | None = None
    error: str = ""

    @property
    def problems(self) -> list[str]:
        failures = self.run.manifest.failures if self.run else {}
        lines = [f"{point}: {reason}" for point, reason in failures.items()]
        return [self.error, *lines] if self.error else lines


@dataclass(frozen=True)
class Batch:
    plan: Path
    entries: list[Entry]
    results: Path
    progress: Progress
    placement: Placement

    def run(self, fresh: bool = False) -> list[Outcome]:
        """The batch stays open, to be resumed, until every point has succeeded."""
        marker = self._marker()
        with exclusive(marker.with_suffix(".lock"), f"the batch {self.plan.stem!r}"):
            token = marker.read_text() if marker.exists() and not fresh else uuid.uuid4().hex
            outcomes = [self._check(entry, f"{token}/{n}") for n, entry in enumerate(self.entries)]
            self._announce([each.prepared for each in outcomes if not _finished(each.run)])
            write_atomically(marker, token.encode())
            for number, outcome in enumerate(outcomes, 1):
                log.info("%d of %d: %s", number, len(outcomes), outcome.prepared.loaded.name)
                self._carry_out(outcome)
            if not any(outcome.problems for outcome in outcomes):
                marker.unlink()
        return outcomes

    def _marker(self) -> Path:
        name = folder_name(self.plan.stem)
        if self.plan.parent != PLANS:
            name += "-" + hashlib.sha256(bytes(self.plan.resolve())).hexdigest()[:8]
        return self.results / ".batches" / f"{name}.open"

    def _check(self, entry: Entry, tag: str) -> Outcome:
        check_placement(entry.testbed, self.placement)
        prepared = prepare(entry.loaded, entry.testbed, self.progress)
        earlier = runs_in(self.results / entry.loaded.name)
        run = next((run for run in earlier if run.manifest.batch == tag), None)
        with opened(prepared, entry.seed) as manifest:
            if run:
                try:
                    check_unchanged(run, manifest)
                except MotebenchError as error:
                    error.add_note("`motebench batch --fresh` starts the whole plan again.")
                    raise
        return Outcome(prepared, entry.seed, tag, run)

    def _announce(self, remaining: list[Prepared]) -> None:
        check_disk(remaining, self.results)
        cores = self.placement.local_count
        seconds = round(sum(estimate_s(prepared, self.results, cores) for prepared in remaining))
        points = sum(len(prepared.points) for prepared in remaining)
        log.info(
            "Files, builds, instruments and disk are ready: %d runs, %d points, about %s",
            *(len(remaining), points, timedelta(seconds=seconds)),
        )

    def _carry_out(self, outcome: Outcome) -> None:
        try:
            with opened(outcome.prepared, outcome.seed) as manifest:
                if outcome.run:
                    check_unchanged(outcome.run, manifest)
                else:
                    manifest.batch = outcome.tag
                    outcome.run = Run.create(self.results, manifest)
                complete(outcome.run, outcome.prepared, self.progress, self.placement)
        except (MotebenchError, InstrumentError) as error:
            log.warning("%s stopped: %s", outcome.prepared.loaded.name, error)
            outcome.error = str(error)


def _finished(run: Run | None) -> bool:
    return run is not None and run.finished and not run.manifest.failures
