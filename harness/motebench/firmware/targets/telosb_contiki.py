"""TelosB: Contiki's API."""

from pathlib import Path

from motebench.firmware.target import Part
from motebench.firmware.targets.telosb_board import BOARD, board_support, telosb_target


def _everything_in(folder: Path) -> Part:
    return Part(tuple(sorted(folder.rglob("*.c"))), (folder,))


def runtime(features: frozenset[str]) -> Part:
    """As in Contiki, every image holds the whole system, whatever the application uses."""
    return _everything_in(BOARD / "contiki" / "builtin") + board_support(features)


TARGET = telosb_target("Contiki", 3_900_000, runtime, _everything_in(BOARD / "contiki" / "app"))
