from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from motebench.cli import options


def command(
    first: Annotated[Path, Argument(metavar="RUN", help="The baseline.")],
    second: Annotated[Path, Argument(metavar="RUN", help="The run to set against it.")],
    metric: Annotated[list[str] | None, Option(help="Compare only this metric.")] = None,
    threshold: Annotated[
        float | None,
        Option(
            min=0,
            max=1e6,
            metavar="PERCENT",
            help="Fail if a figure is missing, or higher by more than this beyond its interval.",
        ),
    ] = None,
    reports: Annotated[
        Path | None, Option(metavar="DIR", help="Also write a report of the comparison here.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Give the second run's figures as ratios to the first's, with intervals."""
    from motebench.cli.comparing import print_comparison, print_comparison_json
    from motebench.comparison import compare
    from motebench.errors import MotebenchError
    from motebench.storage.run import Run

    fraction = None if threshold is None else threshold / 100
    comparison = compare(Run.open(first), Run.open(second), metric or (), fraction)
    (print_comparison_json if as_json else print_comparison)(comparison)
    if reports:
        from motebench.report.side_by_side import write_comparison

        echo(f"Report: {write_comparison(comparison, reports)}", err=as_json)
    worse = sum(change.worse for change in comparison.changes)
    if threshold is not None and (worse or comparison.missing):
        raise MotebenchError(
            f"{worse} figures are more than {threshold:g}% higher, "
            f"and {len(comparison.missing)} points are missing"
        )
