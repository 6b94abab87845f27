"""TelosB: TinyOS 2's interfaces."""

from motebench.firmware.target import TINYOS_FOLDERS, Part, Target, nesc_application
from motebench.firmware.targets.telosb_board import (
    BOARD,
    RAM_BYTES,
    ROM_BYTES,
    TOOLCHAIN,
    board_support,
)

BUILTIN = BOARD / "tinyos" / "builtin"


def runtime(features: frozenset[str]) -> Part:
    folders = (BUILTIN, BUILTIN / "radio", BUILTIN / "sensors", *TINYOS_FOLDERS)
    return Part(include_folders=folders) + board_support(features)


TARGET = Target(
    name="telosb-tinyos",
    board="telosb",
    cpu="msp430",
    os_title="TinyOS",
    clock_hz=4_194_304,
    clock_tolerance=0.02,
    toolchain=TOOLCHAIN,
    rom_bytes=ROM_BYTES,
    ram_bytes=RAM_BYTES,
    runtime=runtime,
    application=nesc_application(BOARD / "tinyos" / "app"),
)
