"""The time and the disk that a batch will take, before any of it has run."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from random import Random

from motebench.errors import MotebenchError
from motebench.network.scenario import SETTLE_S, Scenario, Script
from motebench.runner.preparation import Prepared
from motebench.storage.manifest import Manifest
from motebench.storage.run import runs_in

CAPTURE_BYTES = 200_000  # an upper figure: five records that hardly compress
LAB_CAPTURE_S = 4.0
EMULATED_CAPTURE_S = 0.1  # of CPU
EMULATED_MOTE_SECOND_S = 0.0015  # of CPU: half this on a quiet channel, and twice on a full one


def check_disk(prepared: Sequence[Prepared], results: Path) -> None:
    results.mkdir(parents=True, exist_ok=True)
    needed = CAPTURE_BYTES * sum(each.first_captures for each in prepared)
    free = shutil.disk_usage(results).free
    if free < needed:
        raise MotebenchError(
            f"{results} has {free / 1e6:,.0f} MB free, and this batch may need {needed / 1e6:,.0f}"
        )


def estimate_s(prepared: Prepared, results: Path, cores: int) -> float:
    """From the last run of the same work on a testbed of the same kind, if there is one."""
    for run in reversed(runs_in(results / prepared.loaded.name)):
        if run.finished and _same_work(run.manifest, prepared):
            return run.manifest.wall_s
    captures = prepared.loaded.experiment.protocol.captures
    scripts = _scripts(prepared) * captures
    if prepared.testbed.source == "measured":
        network_s = sum(SETTLE_S + script.duration_s for script in scripts)
        return network_s or LAB_CAPTURE_S * prepared.first_captures
    mote_s = sum(len(script.orders) * (SETTLE_S + script.duration_s) for script in scripts)
    return (EMULATED_CAPTURE_S * prepared.first_captures + EMULATED_MOTE_SECOND_S * mote_s) / cores


def _same_work(past: Manifest, prepared: Prepared) -> bool:
    experiment = prepared.loaded.experiment.model_dump(mode="json")
    return (past.source, past.experiment) == (prepared.testbed.source, experiment)


def _scripts(prepared: Prepared) -> list[Script]:
    """One replicate of each network point."""
    topology = prepared.loaded.experiment.topology
    return [
        point.task.script(point.levels, point.task.layout(point.levels, topology), Random(0))
        for point in prepared.points
        if isinstance(point.task, Scenario)
    ]
