from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo


def command(
    target: Annotated[str, Argument(help="Such as telosb-tinyos.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="Where the sources go.")],
    task: Annotated[
        str | None, Option(help="The task that the image is for [default: the empty task].")
    ] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="FACTOR=LEVEL", help="Choose a factor's level.")
    ] = None,
) -> None:
    """Write the application's sources, to be built on a stock TinyOS or Contiki."""
    from motebench.errors import MotebenchError
    from motebench.firmware import export
    from motebench.tasks import complete_levels, find_task
    from motebench.tasks.model import Code

    levels = {}
    for setting in settings or ():
        factor, equals, level = setting.partition("=")
        if not (equals and task):
            raise MotebenchError(f"--set takes FACTOR=LEVEL and needs --task; got {setting!r}")
        levels[factor.strip()] = level
    code = Code()
    if task:
        chosen = find_task(task, target)
        code = chosen.code(complete_levels(chosen, levels))
    export(target, folder, code)
    echo(f"Wrote the sources of {code.name} for {target} to {folder}")
