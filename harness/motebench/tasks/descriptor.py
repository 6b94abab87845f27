"""One cipher, mode or shared part: a folder of sources with an `algorithm.toml`."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from motebench.paths import FIRMWARE
from motebench.tasks.model import Cpu

CRYPTO = FIRMWARE / "common" / "crypto"
MOTE_CPUS = ("avr", "msp430")
Kind = Literal["cipher", "mac", "aead", "mode", "permutation", "part"]


@dataclass(frozen=True, eq=False)
class Descriptor:
    """docs/algorithms.md explains the keys."""

    name: str
    kind: Kind
    portable: tuple[Path, ...]
    owns_folder: bool = True
    title: str = ""
    standing: str = ""
    warning: str = ""
    uses: Sequence[str] = ()
    block_bytes: int = 0
    key_bytes: int = 0  # a mode without one runs over a block cipher
    short_key_bytes: int = 0
    unsupported_key_sizes: Sequence[int] = ()
    context_bytes: int = 0
    context_blocks: int = 0
    block_sizes: Sequence[int] = ()
    ciphers: Sequence[str] = ()
    default_cipher: str = ""
    nonce_bytes: int | Literal["block"] = 0
    nonce_range: Sequence[int] = ()
    tag_sizes: Sequence[int] = ()
    whole_blocks: bool = False
    avr: Mapping[str, int] = field(default_factory=dict)
    msp430: Mapping[str, int] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return self.portable[0].parent

    def tuned_sources(self, cpu: Cpu) -> tuple[Path, ...]:
        """The files for one processor, if any of them is assembly."""
        return _tuned_sources(self, cpu)

    def sources(self, cpu: Cpu) -> tuple[Path, ...]:
        """`NAME_CPU.S` and `NAME_CPU.c` take the place of `NAME.c`."""
        tuned = self.tuned_sources(cpu)
        replaced = {path.stem.removesuffix(f"_{cpu}") for path in tuned}
        return (*(path for path in self.portable if path.stem not in replaced), *tuned)

    def context_size(self, cpu: Cpu, block_bytes: int) -> int:
        layout = {"avr": self.avr, "msp430": self.msp430}[cpu] if self.tuned_sources(cpu) else {}
        return layout.get("context_bytes", self.context_bytes) + self.context_blocks * block_bytes

    def runs_over(self, cipher: "Descriptor") -> bool:
        return (not self.block_sizes or cipher.block_bytes in self.block_sizes) and (
            not self.ciphers or cipher.name in self.ciphers
        )

    def with_parts(self) -> list["Descriptor"]:
        return [self, *(part for name in self.uses for part in bundled()[name].with_parts())]


@cache
def _tuned_sources(descriptor: Descriptor, cpu: Cpu) -> tuple[Path, ...]:
    if cpu not in MOTE_CPUS:
        return ()
    paths = sorted(descriptor.folder.glob(f"*_{cpu}.[Sc]"))
    if not descriptor.owns_folder:
        paths = [path for path in paths if path.stem == f"{descriptor.portable[0].stem}_{cpu}"]
    return tuple(paths) if any(path.suffix == ".S" for path in paths) else ()


@cache
def bundled() -> Mapping[str, Descriptor]:
    return {path.parent.name: _read(path) for path in sorted(CRYPTO.glob("*/*/algorithm.toml"))}


def _read(path: Path) -> Descriptor:
    tuned = tuple(f"_{cpu}" for cpu in MOTE_CPUS)
    portable = sorted(each for each in path.parent.glob("*.c") if not each.stem.endswith(tuned))
    keys = tomllib.loads(path.read_text(encoding="utf-8"))
    return Descriptor(name=path.parent.name, portable=tuple(portable), **keys)
