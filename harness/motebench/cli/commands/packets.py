from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    run: Annotated[Path, Argument(metavar="RUN", help="A run of a network experiment.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="Where the pcap files go.")],
    where: Annotated[
        list[str] | None, Option(metavar="FACTOR=A,B", help="Keep only these points.")
    ] = None,
) -> None:
    """Write the packets of an emulated network as pcap files, one for each replicate."""
    from motebench.experiment.loading import parse_overrides
    from motebench.network.export import export_packets
    from motebench.storage.run import Run

    for line in export_packets(Run.open(run), folder, parse_overrides(where or ())):
        print(line)
