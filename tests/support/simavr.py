"""Builds small ATmega128 programs, and runs them on simavr for comparison."""

import hashlib
import os
import struct
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from motebench.paths import cache_folder

RECORD = struct.Struct("<Q32sHB")
DATA_SIZE = 0x1100


@dataclass(frozen=True)
class State:
    cycles: int
    registers: bytes
    stack_pointer: int
    status: int


@dataclass(frozen=True)
class PeerRun:
    states: list[State]  # after each instruction if traced, and at the end
    data: bytes


def _compiled(command: Sequence[str], source: str, name: str) -> Path:
    key = hashlib.sha256(repr((command, source)).encode()).hexdigest()[:20]
    output = cache_folder() / "checks" / key / name
    if not output.exists():
        output.parent.mkdir(parents=True, exist_ok=True)
        partial = output.with_suffix(f".{os.getpid()}")
        subprocess.run([*command, "-o", str(partial)], input=source.encode(), check=True)
        partial.replace(output)
    return output


def avr_program(source: str, *flags: str, language: str = "c") -> Path:
    command = ["avr-gcc", "-mmcu=atmega128", "-Os", "-x", language, "-", "-x", "none", *flags]
    return _compiled([*command, *(["-std=gnu11"] if language == "c" else [])], source, "test.elf")


def peer() -> Path:
    source = Path(__file__).with_name("simavr_peer.c").read_text()
    return _compiled(
        ["cc", "-O2", "-x", "c", "-", "-l:libsimavr.a", "-l:libelf.so.1"], source, "peer"
    )


def run_on_simavr(image: Path, trace: bool = False) -> PeerRun:
    command = [str(peer()), str(image), *(["trace"] if trace else [])]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    states = [State(*fields) for fields in RECORD.iter_unpack(output[:-DATA_SIZE])]
    return PeerRun(states, output[-DATA_SIZE:])
