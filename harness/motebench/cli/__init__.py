"""The `motebench` command. Subcommands import heavy modules inside their function."""

import importlib
import pkgutil
import sys

import typer

from motebench.cli import commands
from motebench.errors import MotebenchError
from motebench_instruments.errors import InstrumentError


def application() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback(help="Measure what security costs on sensor motes.")(lambda: None)
    for module in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{module.name}").command
        app.command(module.name)(command)
    return app


def main() -> None:
    try:
        application()()
    except (MotebenchError, InstrumentError, OSError) as error:
        sys.exit(f"motebench: {error}")
