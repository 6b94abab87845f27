"""The Debian packages that motebench needs, and their installation."""

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from motebench.errors import MotebenchError
from motebench.firmware.tools import run_tool

# Each package, with a program or a file that shows it to be there, however it was installed.
BUILDING = {
    "gcc": "gcc",
    "libc6-dev": "/usr/include/stdint.h",
    "gcc-avr": "avr-gcc",
    "binutils-avr": "avr-ld",
    "avr-libc": "/usr/lib/avr/include/avr/io.h",
    "clang-19": "clang-19",
    "lld-19": "ld.lld-19",
    "msp430mcu": "/usr/msp430/include/msp430f1611.h",
}
DEVELOPING = {
    "simavr": "simavr",
    "libsimavr-dev": "/usr/include/simavr/sim_avr.h",
    "libelf-dev": "/usr/include/libelf.h",
    "libclang-rt-19-dev": "/usr/lib/llvm-19/lib/clang/19/include/sanitizer/asan_interface.h",
    "mspdebug": "mspdebug",
    "avrdude": "avrdude",
    "cppcheck": "cppcheck",
    "shellcheck": "shellcheck",
    "clang-format-19": "clang-format-19",
    "poppler-utils": "pdftotext",
    "texlive-latex-base": "pdflatex",
    "chromium": "chromium",
}


def missing_packages(dev: bool = False) -> list[str]:
    wanted = BUILDING | (DEVELOPING if dev else {})
    return [package for package, sign in wanted.items() if not _is_present(sign)]


def _is_present(sign: str) -> bool:
    return Path(sign).exists() if sign.startswith("/") else shutil.which(sign) is not None


def install(packages: Sequence[str]) -> None:
    """Never asks for a password: without the right to install, the error gives the line to run."""
    if not shutil.which("apt-get"):
        raise MotebenchError(f"install what these Debian packages hold: {' '.join(packages)}")
    commands = (
        ["apt-get", "update"],
        ["apt-get", "install", "-y", "--no-install-recommends", *packages],
    )
    prefix = _root_prefix()
    if prefix is None:
        line = " && ".join(shlex.join(["sudo", *command]) for command in commands)
        raise MotebenchError(f"some packages are missing; run:\n{line}")
    for command in commands:
        failure = f"cannot install {' '.join(packages)}"
        run_tool([*prefix, *command], failure, DEBIAN_FRONTEND="noninteractive")


def _root_prefix() -> list[str] | None:
    if os.geteuid() == 0:
        return []
    try:
        run_tool(["sudo", "-n", "true"], "sudo needs a password")
    except MotebenchError:
        return None
    return ["sudo", "-n"]
