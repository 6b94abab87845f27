"""Times whole commands, as a user runs them."""

import subprocess
import sys
import time
from pathlib import Path

from benchmarks.result import Result

MOTEBENCH = str(Path(sys.executable).with_name("motebench"))


def wall_s(folder: Path, *command: str | Path) -> float:
    start = time.monotonic()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.monotonic() - start


def against_limit(work: str, seconds: float, limit_s: float) -> Result:
    detail = f"{seconds:.3g} s, of {limit_s:g} s allowed"
    return Result(f"{work}: share of its time limit", seconds / limit_s, 1, detail, at_most=True)
