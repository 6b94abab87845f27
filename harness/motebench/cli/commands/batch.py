from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from motebench.cli import options


def command(
    plan: Annotated[str, Argument(help="A bundled name or a TOML file.")] = "overnight",
    testbed: options.TestbedFile = None,
    quick: options.Quick = False,
    results: options.Results = Path("results"),
    reports: options.Reports = Path("reports"),
    workers: options.WorkerCount = None,
    cluster: options.Cluster = None,
    fresh: Annotated[bool, Option("--fresh", help="Do not resume an unfinished batch.")] = False,
) -> None:
    """Run a plan of experiments unattended, or go on with it."""
    from motebench.batch.plan import load_plan, locate_plan
    from motebench.batch.running import Batch
    from motebench.cli.terminal import conclude_batch, progress_display
    from motebench.runner.workers import Placement
    from motebench.storage.files import check_writable

    check_writable(results)
    check_writable(reports)
    path = locate_plan(plan)
    entries = load_plan(path, testbed, quick)
    with progress_display() as progress:
        outcomes = Batch(path, entries, results, progress, Placement(workers, cluster)).run(fresh)
    conclude_batch(outcomes, reports)
