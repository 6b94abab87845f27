"""A firmware image, and the choices that a user has in building it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from motebench.errors import MotebenchError

if TYPE_CHECKING:
    from motebench.firmware.target import Target


class BuildError(MotebenchError):
    """A compiler or linker refused the sources."""


class ImageTooLarge(BuildError):
    """The image does not fit the chip."""


@dataclass(frozen=True)
class BuildOptions:
    flags: tuple[str, ...] = ()  # for the algorithm's sources; the system keeps the target's own
    compiler: str | None = None  # takes the same options as the target's compiler
    image: Path | None = None  # an ELF file built on a stock system
    command: tuple[str, ...] = ()  # builds `image` in a folder of exported sources


@dataclass(frozen=True)
class Image:
    path: Path
    sha256: str
    image_id: int  # what the mote answers to `hello`
    target: str
    runtime: Literal["builtin", "stock"]
    rom_bytes: int
    ram_bytes: int  # static; the stack comes on top
    compilers: Mapping[str, str]
    flags: tuple[str, ...]


def memory_sizes(elf: Path) -> tuple[int, int]:
    """ROM and RAM. Initialised data counts in both."""
    from elftools.elf.constants import SH_FLAGS
    from elftools.elf.elffile import ELFFile

    with elf.open("rb") as stream:
        sections = [
            section.header
            for section in ELFFile(stream).iter_sections()
            if section["sh_flags"] & SH_FLAGS.SHF_ALLOC and section.name not in (".eeprom", ".fuse")
        ]
    rom = sum(section.sh_size for section in sections if section.sh_type != "SHT_NOBITS")
    ram = sum(section.sh_size for section in sections if section.sh_flags & SH_FLAGS.SHF_WRITE)
    return rom, ram


def too_large(name: str, target: "Target", memory: str, excess: int) -> ImageTooLarge:
    size = target.ram_bytes if memory == "RAM" else target.rom_bytes
    return ImageTooLarge(
        f"the {name} image is too large for {target.name}: "
        f"it needs {excess} bytes more than the chip's {size} bytes of {memory}"
    )
