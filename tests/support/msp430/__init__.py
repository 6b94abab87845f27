"""Builds bare MSP430 programs from C or assembly, and runs them on mspdebug's simulator."""

import hashlib
import os
import re
import subprocess
from pathlib import Path

from motebench.paths import cache_folder

HERE = Path(__file__).parent
TI = Path("/usr/msp430")  # Debian's msp430mcu
CLANG = [
    "clang-19",
    "--target=msp430",
    "-Os",
    "-ffreestanding",
    "-Qunused-arguments",
    f"-isystem{TI}/include",
]
LLD = ["ld.lld-19", "-T", str(HERE / "image.ld"), f"{TI}/lib/ldscripts/msp430f1611/periph.x"]


def build(source: str, language: str = "c") -> Path:
    """Links `source`, which defines `main`, with start.S. Images are cached by content."""
    inputs = [
        path.read_text() for path in sorted(HERE.iterdir()) if path.suffix in (".S", ".ld", ".h")
    ]
    digest = hashlib.sha256(repr([source, language, CLANG, inputs]).encode()).hexdigest()
    image = cache_folder() / "msp430-programs" / f"{digest[:24]}.elf"
    if not image.exists():
        image.parent.mkdir(parents=True, exist_ok=True)
        start, program, linked = (image.with_suffix(f".{os.getpid()}{part}") for part in "spl")
        subprocess.run([*CLANG, "-c", HERE / "start.S", "-o", start], check=True)
        compile_program = [*CLANG, f"-I{HERE}", "-x", language, "-c", "-", "-o", str(program)]
        subprocess.run(compile_program, input=source, text=True, check=True)
        subprocess.run([*LLD, start, program, "-o", linked], check=True)
        start.unlink()
        program.unlink()
        linked.replace(image)
    return image


def assemble(body: str) -> Path:
    """`body` is the whole of `main`."""
    source = f".global main\n.type main, @function\nmain:\n{body}\nret\n.size main, . - main\n"
    return build(source, "assembler")


def memory_after_mspdebug(image: Path, address: int | str, size: int) -> bytes:
    commands = ["simio add hwmult mpy", f"prog {image}", "setbreak finished", "run"]
    output = subprocess.run(
        ["mspdebug", "-n", "sim", *commands, f"md {address} {size}"],
        capture_output=True,
        text=True,
        check=True,
        timeout=300,
    ).stdout
    rows = re.findall(r"^\s+[0-9a-f]{5}:((?: [0-9a-f]{2})+) +\|", output, re.MULTILINE)
    return bytes.fromhex("".join(rows))
