"""`motebench emulate`: runs any images on emulated motes."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer


def command(
    images: Annotated[
        list[str],
        typer.Argument(metavar="IMAGE[:COUNT]...", help="ELF files. Node ids count from 0."),
    ],
    board: Annotated[str, typer.Option(help="mica2 or telosb.")],
    seconds: Annotated[float, typer.Option(help="Emulated time.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON alone.")] = False,
    seed: Annotated[int, typer.Option(help="Fixes radio noise and start times.")] = 0,
    stagger: Annotated[
        float, typer.Option(help="Seconds within which the nodes after the first get power.")
    ] = 0.005,
    board_file: Annotated[
        Path | None, typer.Option(help="A TOML file of changes to the board's values.")
    ] = None,
) -> None:
    """Run firmware images on emulated motes that all hear each other."""
    from motebench.boards import load_board
    from motebench.emulator.survey import expand_counts, survey

    result = survey(expand_counts(images), load_board(board, board_file), seconds, seed, stagger)
    if as_json:
        print(json.dumps(result, indent=2))
    else:
        _show(result)


def _show(result: dict[str, Any]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    title = f"{result['board']}, emulated for {result['seconds']:g} s"
    table = Table("Node", "Image", title=title, box=box.SIMPLE_HEAD, pad_edge=False)
    table.columns[1].overflow = "fold"
    for heading in ("Cycles", "Active", "Energy\nmJ", "Bytes\nsent", "Bytes\nheard"):
        table.add_column(heading, justify="right", no_wrap=True)
    for node in result["nodes"]:
        table.add_row(
            str(node["id"]),
            Text(Path(node["image"]).name + (" (ended)" if node["ended"] else "")),
            f"{node['cycles']:,}",
            f"{node['active_cycles']:,}",
            f"{1e3 * sum(node['energy_j'].values()):.3f}",
            f"{node['radio_bytes_sent']:,}",
            f"{node['radio_bytes_received']:,}",
        )
    Console().print(table)
    for node in result["nodes"]:
        if node["uart"]:
            print(f"UART of node {node['id']}:\n{_printable(node['uart'])}")


def _printable(text: str) -> str:
    """A mote's bytes must not reach the terminal as control codes."""
    lines = text.replace("\r\n", "\n").rstrip("\n")
    return "".join(c if " " <= c <= "~" or c in "\n\t" else f"\\x{ord(c):02x}" for c in lines)
