from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from motebench.cli import options


def command(
    folders: Annotated[
        list[Path] | None,
        Argument(metavar="[RUN]...", help="The default is the newest run of every experiment."),
    ] = None,
    results: options.Results = Path("results"),
    reports: options.Reports = Path("reports"),
    rows: Annotated[list[str] | None, Option(help="Pivot: a factor down the table.")] = None,
    columns: Annotated[list[str] | None, Option(help="Pivot: a factor across the table.")] = None,
    metric: Annotated[list[str] | None, Option(help="Pivot: a metric to show.")] = None,
    where: Annotated[
        list[str] | None, Option(metavar="FACTOR=A,B", help="Pivot: keep only these points.")
    ] = None,
    battery: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=VALUE", help="Assume another interval_s, capacity_mah or self_discharge."
        ),
    ] = None,
    reanalyse: Annotated[
        bool, Option("--reanalyse", "--reanalyze", help="Redo the analysis from the raw captures.")
    ] = False,
) -> None:
    """Make reports from stored results."""
    from motebench.errors import MotebenchError
    from motebench.experiment.loading import parse_overrides
    from motebench.report.assemble import run_document
    from motebench.report.collection import write_all
    from motebench.report.pivot import write_pivot
    from motebench.report.publishing import write_report
    from motebench.report.results import Results
    from motebench.runner import running
    from motebench.storage.run import Run, newest_finished

    runs = [Run.open(folder) for folder in folders] if folders else newest_finished(results)
    if not runs:
        raise MotebenchError(f"{results} holds no finished run; `make experiment` makes one")
    if len({run.manifest.name for run in runs}) < len(runs):
        raise MotebenchError("two runs of one experiment would share a report: use `compare`")
    for run in runs if reanalyse else ():
        running.reanalyse(run)
    assumed = {
        key.strip().lower().replace("-", "_"): value
        for key, _, value in (s.partition("=") for s in battery or ())
    }
    if rows or columns or metric or where:
        pivot = rows or [], columns or [], metric or [], parse_overrides(where or ())
        written = [write_pivot(Results(run, assumed), reports, *pivot) for run in runs]
    elif folders and len(runs) == 1:
        written = [write_report(runs[0], reports, run_document(Results(runs[0], assumed)))]
    else:
        written = write_all(runs, reports, assumed)
    print(*written, sep="\n")
