"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

TestbedFile = Annotated[
    Path | None, Option("--testbed", help="A testbed file. The default is the virtual bench.")
]
MeterModel = Annotated[str | None, Option("--meter", help="The virtual bench's meter.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="FACTOR=A,B", help="Replace a factor's levels.")
]
Seed = Annotated[int, Option(min=0, help="Fixes every virtual result.")]
Quick = Annotated[bool, Option("--quick", help="Shorten the protocol. The results say so.")]
Results = Annotated[Path, Option(help="Where run folders go.")]
Reports = Annotated[Path, Option(help="Where reports go.")]
WorkerCount = Annotated[
    int | None,
    Option("--workers", min=1, max=256, help="Processes for a virtual bench [default: all cores]."),
]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run virtual points on this Dask scheduler.")
]
Json = Annotated[bool, Option("--json", help="Print JSON alone on standard output.")]
