"""TelosB: Contiki's API."""

from pathlib import Path

from motebench.firmware.target import Part, Target
from motebench.firmware.targets.telosb_board import (
    BOARD,
    RAM_BYTES,
    ROM_BYTES,
    TOOLCHAIN,
    board_support,
)


def _everything_in(folder: Path) -> Part:
    return Part(tuple(sorted(folder.rglob("*.c"))), (folder,))


def runtime(features: frozenset[str]) -> Part:
    """As in Contiki, every image holds the whole system, whatever the application uses."""
    return _everything_in(BOARD / "contiki" / "builtin") + board_support(features)


TARGET = Target(
    name="telosb-contiki",
    board="telosb",
    cpu="msp430",
    os_title="Contiki",
    clock_hz=3_900_000,
    clock_tolerance=0.02,
    toolchain=TOOLCHAIN,
    rom_bytes=ROM_BYTES,
    ram_bytes=RAM_BYTES,
    runtime=runtime,
    application=_everything_in(BOARD / "contiki" / "app"),
)
