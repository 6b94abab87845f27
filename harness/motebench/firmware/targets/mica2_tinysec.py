"""Mica2: TinyOS 2's interfaces, with TinySec in the radio stack."""

from motebench.firmware.target import TINYOS_FOLDERS, Part, Target, Toolchain, nesc_application
from motebench.paths import FIRMWARE

BOARD = FIRMWARE / "mica2"
MCU = "-mmcu=atmega128"


def runtime(features: frozenset[str]) -> Part:
    return Part(
        include_folders=(BOARD, BOARD / "radio", *TINYOS_FOLDERS),
        defines=(("MB_TINYSEC", "1"), ("TOSH_DATA_LENGTH", "29"), ("DEFINED_TOS_AM_GROUP", "0x7D")),
    )


TARGET = Target(
    name="mica2-tinysec",
    board="mica2",
    cpu="avr",
    os_title="TinyOS with TinySec",
    clock_hz=7_372_800,
    clock_tolerance=100e-6,
    toolchain=Toolchain(
        compiler="avr-gcc",
        flags=(
            MCU,
            "-std=gnu11",
            "-Os",
            "-mstrict-X",
            "-Wall",
            "-ffunction-sections",
            "-fdata-sections",
        ),
        # The linker does not say by how much RAM overflows, so the builder checks that itself.
        link_flags=(MCU, "-Wl,--gc-sections", "-Wl,--defsym=__DATA_REGION_LENGTH__=0xff00"),
        nesc_target="avr",
        nesc_flags=(MCU,),
    ),
    rom_bytes=128 * 1024,
    ram_bytes=4 * 1024,
    runtime=runtime,
    application=nesc_application(BOARD / "app"),
)
