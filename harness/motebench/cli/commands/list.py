from typing import Annotated

from typer import Argument


def command(
    task: Annotated[str | None, Argument(help="Show this task's targets and factors.")] = None,
) -> None:
    """List the experiments, targets, meters and tasks."""
    from motebench.cli import catalogue

    print(catalogue.describe_task(task) if task else catalogue.overview())
