from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from motebench.cli import options
from motebench.testbed.served.breaks import BREAKS

_BREAKS = f"Break one of: {', '.join(BREAKS)}."
_HEADING = "# A virtual bench, for as long as this `motebench serve` runs.\n"


def command(
    file: Annotated[
        Path | None,
        Argument(metavar="[FILE]", help="Where to write the testbed file. Without it, print it."),
    ] = None,
    board: Annotated[str, Option(help="mica2 or telosb.")] = "mica2",
    meter: Annotated[str, Option(help="The meter's model.")] = "infiniivision",
    nodes: Annotated[int, Option(min=0, max=64, help="Motes beside the measured pair.")] = 0,
    battery: Annotated[bool, Option("--battery", help="Feed the mote from a battery.")] = False,
    breaks: Annotated[list[str] | None, Option("--break", metavar="NAME", help=_BREAKS)] = None,
    seed: options.Seed = 0,
) -> None:
    """Serve virtual instruments and motes as a lab testbed, until Ctrl-C."""
    import sys
    from contextlib import ExitStack, suppress

    from motebench.errors import MotebenchError
    from motebench.storage.files import write_atomically
    from motebench.testbed.served.server import Layout, ServedBench, as_toml

    if file and file.exists() and not file.read_bytes().startswith(_HEADING.encode()):
        raise MotebenchError(f"{file} exists, and `motebench serve` did not write it")
    broken = tuple(name.lower() for name in breaks or ())
    with ExitStack() as exits:
        bench = ServedBench(
            Layout(board.lower(), meter.lower(), nodes, battery, broken, seed), exits
        )
        text = _HEADING + as_toml(bench.tables())
        with suppress(KeyboardInterrupt):
            if file:
                write_atomically(file, text.encode())
            else:
                print(text, end="", flush=True)
            print(f"Serving {file or 'this testbed'}; Ctrl-C ends it", file=sys.stderr, flush=True)
            bench.serve()
