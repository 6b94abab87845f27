"""The `motebench` command. Subcommands import heavy modules inside their function."""

import functools
import importlib
import pkgutil
import signal
import sys
from collections.abc import Callable
from typing import Any

import typer

from motebench.cli import commands
from motebench.errors import MotebenchError
from motebench_instruments.errors import InstrumentError

INTERRUPTED = 130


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
        app.command(module.name)(_without_tracebacks(command))
    return app


def _without_tracebacks(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def guarded(**arguments: Any) -> None:
        try:
            command(**arguments)
        except BrokenPipeError:
            raise  # Typer ends quietly when the reader of our output has gone
        except (MotebenchError, InstrumentError, OSError, KeyboardInterrupt) as error:
            stopped = isinstance(error, KeyboardInterrupt)
            lines = ["stopped" if stopped else _message(error), *getattr(error, "__notes__", ())]
            print("motebench:", "\n".join(lines), file=sys.stderr)
            raise typer.Exit(INTERRUPTED if stopped else 1) from None

    return guarded


def _message(error: BaseException) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename2 or error.filename}: {error.strerror}"
    return str(error)


def main() -> None:
    for number in (signal.SIGTERM, signal.SIGHUP):  # unwind, so that instruments are left safe
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    application()()
