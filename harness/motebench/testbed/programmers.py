"""Writes an image to a mote's flash: by avrdude, by the boot loader, or by the user's command."""

import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from motebench.errors import MotebenchError

TIME_LIMIT_S = 300.0
LINES_SHOWN = 8


class FlashError(MotebenchError):
    """The programmer is missing or has failed."""


@dataclass(frozen=True)
class Programmer:
    board: str
    command: Callable[[str, Path], list[str]]  # given the port and an Intel HEX file
    has_own_port: bool = False


def _avrdude(port: str, hex_file: Path) -> list[str]:
    # The high fuse turns off JTAG, which keeps the clock running in sleep, and the extended fuse
    # leaves ATmega103 mode. The low fuse selects the crystal and is left alone.
    writes = ("hfuse:w:0xd9:m", "efuse:w:0xff:m", f"flash:w:{hex_file}:i")
    options = ["-q", "-c", "mib510", "-p", "m128", "-P", port]
    return ["avrdude", *options, *(word for write in writes for word in ("-U", write))]


def _boot_loader(port: str, hex_file: Path) -> list[str]:
    script = Path(__file__).with_name("telosb_bsl.py")
    return [sys.executable, "-P", str(script), "-p", port, "-e", "-P", "-V", "-r", str(hex_file)]


PROGRAMMERS = {
    "mib510": Programmer("mica2", _avrdude),
    "mib520": Programmer("mica2", _avrdude, has_own_port=True),
    "bsl": Programmer("telosb", _boot_loader),
}


def filled_in(command: Sequence[str], **values: object) -> list[str]:
    """Only the given names are placeholders; other braces are the command's own."""
    placeholder = re.compile(r"\{(" + "|".join(values) + r")\}")
    return [placeholder.sub(lambda found: str(values[found[1]]), word) for word in command]


def run_programmer(command: Sequence[str], what: str) -> None:
    if not shutil.which(command[0]):
        raise FlashError(f"cannot flash {what}: {command[0]} is not installed, or not executable")
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=TIME_LIMIT_S,
        )
    except subprocess.TimeoutExpired:
        raise FlashError(f"flashing {what} did not end within {TIME_LIMIT_S:g} s") from None
    except OSError as error:
        raise FlashError(f"cannot flash {what}: {command[0]}: {error.strerror}") from None
    if done.returncode:
        lines = [line for line in dict.fromkeys(done.stdout.splitlines()) if line.strip()]
        said = "".join(f"\n  {line}" for line in lines[-LINES_SHOWN:])
        raise FlashError(f"flashing {what} failed with status {done.returncode}{said}")


def intel_hex(memory: bytes) -> str:
    """Rows that are wholly erased are left out."""
    lines, page = [], 0
    for address in range(0, len(memory), 16):
        row = memory[address : address + 16]
        if row.strip(b"\xff"):
            if address >> 16 != page:
                page = address >> 16
                lines.append(_hex_record(4, 0, page.to_bytes(2)))
            lines.append(_hex_record(0, address & 0xFFFF, row.ljust(16, b"\xff")))
    return "".join([*lines, _hex_record(1, 0, b"")])


def _hex_record(kind: int, address: int, data: bytes) -> str:
    body = bytes([len(data), *address.to_bytes(2), kind, *data])
    return f":{body.hex().upper()}{-sum(body) & 0xFF:02X}\n"
