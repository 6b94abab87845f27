"""What the two TelosB targets share: the toolchain, the C library and the chip drivers."""

from collections.abc import Callable

from motebench.firmware.target import Part, Target, Toolchain
from motebench.paths import FIRMWARE

BOARD = FIRMWARE / "telosb"
LIBC = BOARD / "libc"
MSP430MCU = "/usr/msp430"  # the Debian package with TI's register definitions

_CPU = ("--target=msp430", "-mmcu=msp430f1611", "-ffreestanding")
_HEADERS = (f"-I{LIBC / 'include'}", "-idirafter", f"{MSP430MCU}/include")

TOOLCHAIN = Toolchain(
    compiler="clang-19",
    flags=(
        *_CPU,
        *_HEADERS,
        "-std=gnu11",
        "-Os",
        "-Wall",
        "-ffunction-sections",
        "-fdata-sections",
    ),
    linker="ld.lld-19",
    link_flags=("--gc-sections", "--nmagic", f"{MSP430MCU}/lib/ldscripts/msp430f1611/periph.x"),
    linker_script=LIBC / "telosb.ld",
    nesc_target="msp430",
    nesc_flags=(
        "-nostdinc",
        "-D__MSP430__",
        f"-I{BOARD / 'tinyos' / 'builtin' / 'include'}",
        f"-I{LIBC / 'include'}",
        f"-I{MSP430MCU}/include",
    ),
)


def board_support(features: frozenset[str]) -> Part:
    """A task that drives the radio brings that driver along, as it must on a stock system."""
    drivers = ["mb_mcu.c", "mb_sht11.c", *([] if "cc2420_driver" in features else ["mb_cc2420.c"])]
    sources = (*sorted(LIBC.glob("*.[cS]")), *(BOARD / "drivers" / name for name in drivers))
    return Part(sources, (BOARD,))


def telosb_target(
    os_title: str, clock_hz: int, runtime: Callable[[frozenset[str]], Part], application: Part
) -> Target:
    return Target(
        name=f"telosb-{os_title.lower()}",
        board="telosb",
        cpu="msp430",
        os_title=os_title,
        clock_hz=clock_hz,
        clock_tolerance=0.02,
        toolchain=TOOLCHAIN,
        rom_bytes=48 * 1024,
        ram_bytes=10 * 1024,
        runtime=runtime,
        application=application,
    )
