"""Finds and runs compilers and linkers."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from motebench.firmware.image import BuildError

MOST_LINES_SHOWN = 40
PATIENCE_S = 600


def find_tool(name: str) -> Path:
    if found := shutil.which(name):
        return Path(found)
    raise BuildError(f"{name} is not installed; `motebench setup` installs the default compilers")


def tool_stamp(name: str) -> tuple[str, int, int]:
    """Changes when the tool does, and costs no process."""
    path = find_tool(name).resolve()
    status = path.stat()
    return str(path), status.st_size, status.st_mtime_ns


@cache
def tool_version(name: str) -> str:
    return run_tool([name, "--version"], f"{name} does not run").partition("\n")[0]


def run_tool(
    command: Sequence[str | Path], failure: str, folder: Path | None = None, **environment: str
) -> str:
    """The tool's output. If it fails, the error is `failure` and then the tool's own words."""
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, "LC_ALL": "C", **environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=PATIENCE_S,
        )
    except subprocess.TimeoutExpired as error:
        raise BuildError(f"{failure}: {command[0]} ran for {PATIENCE_S} s") from error
    except OSError as error:
        raise BuildError(f"{failure}: {command[0]}: {error.strerror}") from error
    if done.returncode:
        raise BuildError(f"{failure}:\n{_shortened(done.stdout) or f'status {done.returncode}'}")
    return done.stdout


def _shortened(output: str) -> str:
    lines = re.sub(r"\S*/products/[0-9a-f]{64}\.o: ?", "", output).strip().splitlines()
    if len(lines) > MOST_LINES_SHOWN:
        half = MOST_LINES_SHOWN // 2
        lines[half:-half] = [f"... {len(lines) - MOST_LINES_SHOWN} more lines ..."]
    return "\n".join(lines)
