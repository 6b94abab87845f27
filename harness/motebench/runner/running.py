"""Starts, resumes and re-analyses runs."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from motebench.errors import MotebenchError
from motebench.experiment.bundled import bundled_files
from motebench.experiment.loading import LoadedExperiment
from motebench.experiment.model import Experiment
from motebench.network.scenarios import is_scenario
from motebench.runner.ledger import Ledger, Ledgers
from motebench.runner.network_ledger import NetworkLedger
from motebench.runner.preparation import Prepared, prepare
from motebench.runner.progress import Progress, silent
from motebench.runner.schedule import Schedule
from motebench.runner.summarise import summarise
from motebench.runner.workers import Placement, close_bench, fleet_for, identities, open_workers
from motebench.settings_file import validate
from motebench.storage.files import PARTIAL_SUFFIX
from motebench.storage.locks import exclusive
from motebench.storage.manifest import Manifest
from motebench.storage.run import Run
from motebench.testbed.spec import Testbed

EVERY_CORE = Placement()
_MUST_NOT_CHANGE = {
    "experiment": "the experiment",
    "testbed": "the testbed",
    "seed": "the seed",
    "images": "a firmware image",
    "points": "the list of points",
    "boards": "a board file",
    "instruments": "an instrument",
}


def run_experiment(
    loaded: LoadedExperiment,
    testbed: Testbed,
    results: Path,
    seed: int = 0,
    progress: Progress = silent,
    placement: Placement = EVERY_CORE,
) -> Run:
    """Points that fail are listed in the manifest; the others are summarised."""
    check_placement(testbed, placement)
    prepared = prepare(loaded, testbed, progress)
    with opened(prepared, seed) as manifest:
        run = Run.create(results, manifest)
        complete(run, prepared, progress, placement)
    return run


def resume_run(run: Run, progress: Progress = silent, placement: Placement = EVERY_CORE) -> None:
    """Takes the captures that are missing or damaged, and tries failed points again."""
    stored = run.manifest
    origin = bundled_files().get(stored.origin, Path(stored.origin))
    if origin.is_file() and hashlib.sha256(origin.read_bytes()).hexdigest() != stored.origin_sha256:
        raise _changed(run, f"the experiment file {origin}")
    testbed = validate(Testbed, stored.testbed, str(run.folder / "manifest.json"))
    check_placement(testbed, placement)
    experiment = stored_experiment(run)
    factors = frozenset(name for grid in experiment.points for name in grid.factors)
    loaded = LoadedExperiment(experiment, stored.origin, quick=stored.quick, spare_factors=factors)
    prepared = prepare(loaded, testbed, progress)
    with opened(prepared, stored.seed) as manifest:
        check_unchanged(run, manifest)
        complete(run, prepared, progress, placement)


def reanalyse(run: Run) -> None:
    """Writes the summary again from the raw captures."""
    experiment = stored_experiment(run)
    with exclusive(run.folder / ".lock", str(run.folder)):
        _finish(run, experiment, _ledgers(run, experiment, set_aside_damaged=False))


def stored_experiment(run: Run) -> Experiment:
    return validate(Experiment, run.manifest.experiment, str(run.folder / "manifest.json"))


def check_placement(testbed: Testbed, placement: Placement) -> None:
    if placement.cluster and testbed.kind != "virtual":
        raise MotebenchError("--cluster runs virtual points only, and this testbed is not virtual")


@contextmanager
def opened(prepared: Prepared, seed: int) -> Iterator[Manifest]:
    """Holds the bench, and leaves it safe. Gives the manifest of a run that started now."""
    testbed = prepared.testbed
    try:
        known = (
            fleet_for(testbed).identities() if prepared.is_network else identities(testbed, seed)
        )
        yield prepared.manifest(seed, known)
    finally:
        close_bench()


def check_unchanged(run: Run, now: Manifest) -> None:
    for key, what in _MUST_NOT_CHANGE.items():
        if now.model_dump(mode="json", include={key}) != run.manifest.model_dump(
            mode="json", include={key}
        ):
            raise _changed(run, what)


def _changed(run: Run, what: str) -> MotebenchError:
    return MotebenchError(
        f"cannot resume {run.folder}: {what} has changed since it began. "
        "Undo the change, or start a new run"
    )


def complete(run: Run, prepared: Prepared, progress: Progress, placement: Placement) -> None:
    """Takes whatever captures the run lacks, and writes its summary."""
    experiment, began_s = prepared.loaded.experiment, time.monotonic()
    with exclusive(run.folder / ".lock", str(run.folder)):
        for leftover in run.folder.rglob(f".*{PARTIAL_SUFFIX}"):
            leftover.unlink()
        ledgers = _ledgers(run, experiment, set_aside_damaged=True)
        run.manifest.failures.clear()
        try:
            with open_workers(prepared.testbed, placement) as workers:
                Schedule(prepared, run.manifest, ledgers).run(workers, progress)
            run.manifest.wall_s += time.monotonic() - began_s
            _finish(run, experiment, ledgers)
        except BaseException as error:
            error.add_note(f"Finished captures are kept. Go on with: motebench resume {run.folder}")
            raise


def _ledgers(run: Run, experiment: Experiment, set_aside_damaged: bool) -> Ledgers:
    return {
        point.id: (NetworkLedger if is_scenario(point.task) else Ledger)(
            run.point_folder(point.id),
            experiment.protocol_for(point.target, point.task, point.levels),
        ).read(set_aside_damaged)
        for point in run.manifest.points
    }


def _finish(run: Run, experiment: Experiment, ledgers: Ledgers) -> None:
    manifest = run.manifest
    for point, ledger in ledgers.items():
        if point not in manifest.failures and not ledger.complete:
            raise MotebenchError(f"{ledger.folder} lacks captures: motebench resume {run.folder}")
    manifest.settings = {point: ledger.settings for point, ledger in ledgers.items()}
    manifest.bench_s = sum(ledger.bench_s for ledger in ledgers.values())
    run.finish(summarise(manifest, experiment, ledgers))
