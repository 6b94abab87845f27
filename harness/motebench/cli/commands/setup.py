from typing import Annotated

from typer import Option, echo


def command(
    dev: Annotated[
        bool, Option("--dev", help="Also what the tests, linters and benchmarks need.")
    ] = False,
) -> None:
    """Install the compilers that are missing."""
    from motebench.firmware import nesc, packages

    if missing := packages.missing_packages(dev):
        echo(f"Installing {' '.join(missing)}", err=True)
        packages.install(missing)
    nesc.find_compiler()
