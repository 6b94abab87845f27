"""The longest experiment, in full."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.result import Result
from benchmarks.timing import MOTEBENCH, against_limit, wall_s


def measure() -> list[Result]:
    with TemporaryDirectory() as folder:
        seconds = wall_s(Path(folder), MOTEBENCH, "run", "adaptive_power")
    return [against_limit("run adaptive_power", seconds, 30 * 60)]
