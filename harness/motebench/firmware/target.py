"""What the builder needs to know of a board and its operating system."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from motebench.paths import FIRMWARE
from motebench.tasks.model import Cpu

COMMON = FIRMWARE / "common"
BENCH_FOLDER = COMMON / "bench"
BENCH_SOURCES = tuple(BENCH_FOLDER / name for name in ("bench.c", "frame.c", "no_tasks.c"))
NESC_APPLICATION = COMMON / "app" / "BenchAppC.nc"
TINYOS_FOLDERS = (COMMON / "tinyos", COMMON / "tinyos" / "interfaces")


@dataclass(frozen=True)
class Toolchain:
    compiler: str
    flags: tuple[str, ...]  # for C and assembly alike
    link_flags: tuple[str, ...]
    linker: str | None = None  # None links through the compiler
    linker_script: Path | None = None
    nesc_target: str = ""  # -fnesc-target
    nesc_flags: tuple[str, ...] = ()  # what nesC's own preprocessor needs: -m, -D, -I, -nostdinc


@dataclass(frozen=True)
class Part:
    """The sources of a runtime or of the benchmark application.

    Each `include_folders` entry is searched for headers and for nesC components, in order.
    """

    sources: tuple[Path, ...] = ()  # C and assembly
    include_folders: tuple[Path, ...] = ()
    defines: tuple[tuple[str, str], ...] = ()
    nesc_top: Path | None = None

    def __add__(self, other: "Part") -> "Part":
        return Part(
            self.sources + other.sources,
            self.include_folders + other.include_folders,
            self.defines + other.defines,
            self.nesc_top or other.nesc_top,
        )


@dataclass(frozen=True)
class Target:
    name: str
    board: str
    cpu: Cpu
    os_title: str
    clock_hz: float  # as the runtime sets it
    clock_tolerance: float  # a fraction
    toolchain: Toolchain
    rom_bytes: int
    ram_bytes: int
    runtime: Callable[[frozenset[str]], Part]  # the builtin runtime, given a code's features
    application: Part  # what `export` writes out; the builder adds the task loop to it


def nesc_application(board_folder: Path) -> Part:
    """The benchmark application with one board's wiring."""
    return Part((), (board_folder, NESC_APPLICATION.parent), (), NESC_APPLICATION)


def benchmark(target: Target) -> Part:
    return target.application + Part(BENCH_SOURCES, (BENCH_FOLDER,))


def feature_defines(features: frozenset[str]) -> tuple[tuple[str, str], ...]:
    return tuple((f"MB_{feature.upper()}", "1") for feature in sorted(features))
