from pathlib import Path
from typing import Annotated

from typer import Argument

from motebench.cli import options


def command(
    folder: Annotated[Path, Argument(metavar="RUN", help="A run folder.")],
    reports: options.Reports = Path("reports"),
    workers: options.WorkerCount = None,
    cluster: options.Cluster = None,
) -> None:
    """Go on with a run from its last finished capture."""
    from motebench.cli.terminal import conclude, progress_display
    from motebench.runner.running import resume_run
    from motebench.runner.workers import Placement
    from motebench.storage.files import check_writable
    from motebench.storage.run import Run

    check_writable(reports)
    run = Run.open(folder)
    with progress_display() as progress:
        resume_run(run, progress, Placement(workers, cluster))
    conclude(run, reports)
