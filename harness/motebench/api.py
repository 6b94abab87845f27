"""The Python interface: run an experiment, and load results into a data frame."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from motebench.errors import MotebenchError
from motebench.experiment.loading import load_experiment
from motebench.runner.running import run_experiment
from motebench.runner.workers import Placement
from motebench.storage.run import Run
from motebench.storage.summary import as_records
from motebench.testbed.spec import load_testbed

__all__ = ["MotebenchError", "load", "run"]


def run(
    experiment: str | Path,
    *,
    testbed: str | Path | None = None,
    meter: str | None = None,
    factors: Mapping[str, Sequence[int | str]] | None = None,
    seed: int = 0,
    quick: bool = False,
    results: str | Path = "results",
    workers: int | None = None,
    cluster: str | None = None,
) -> Path:
    """As `motebench run`, without the report. Returns the run folder; raises if a point fails."""
    loaded = load_experiment(str(experiment), factors, quick)
    bench = load_testbed(Path(testbed) if testbed else None, meter)
    done = run_experiment(loaded, bench, Path(results), seed, placement=Placement(workers, cluster))
    done.raise_for_failures()
    return done.folder


def load(*folders: str | Path) -> pl.DataFrame:
    """The rows of `summary.csv`, with the columns `experiment` and `run` in front."""
    frames = [
        pl.DataFrame(as_records(stored.rows), infer_schema_length=None).select(
            pl.lit(stored.manifest.name).alias("experiment"),
            pl.lit(stored.folder.name).alias("run"),
            pl.exclude("truth", "published"),
            pl.col("truth", "published").cast(pl.Float64),
        )
        for stored in (Run.open(Path(folder)) for folder in folders)
        if stored.rows
    ]
    return pl.concat(frames, how="diagonal_relaxed") if frames else pl.DataFrame()
