"""Ten times the captures must take no more than ten times as long, through each interface."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.result import Result
from benchmarks.timing import MOTEBENCH, wall_s
from motebench.experiment.bundled import locate

MAKEFILE = Path(__file__).parents[1] / "Makefile"
RUN = "results/sized"
COMMANDS: dict[str, tuple[str | Path, ...]] = {
    "make experiment": ("make", "-f", MAKEFILE, "-o", "setup", "experiment", "EXP=sized.toml"),
    "run": (MOTEBENCH, "run", "sized.toml"),
    "batch": (MOTEBENCH, "batch", "plan.toml"),
    "resume": (MOTEBENCH, "resume", RUN),
    "report --reanalyse": (MOTEBENCH, "report", RUN, "--reanalyse"),
    "compare": (MOTEBENCH, "compare", RUN, RUN),
    "api.run and api.load": (
        *(sys.executable, "-c"),
        "from motebench import api; api.load(api.run('sized.toml'))",
    ),
}


def _timings(captures: int) -> dict[str, float]:
    text = locate("energy_ae").read_text().replace("captures = 10", f"captures = {captures}")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / ".venv").symlink_to(sys.prefix)
        (folder / "sized.toml").write_text(text)
        (folder / "plan.toml").write_text('[[runs]]\nexperiments = "sized.toml"\n')
        return {name: wall_s(folder, *command) for name, command in COMMANDS.items()}


def measure() -> list[Result]:
    usual, large = _timings(10), _timings(100)
    return [
        Result(
            f"{name}: time for ten times the captures",
            large[name] / usual[name],
            10,
            f"{usual[name]:.2f} s for energy_ae's 30 captures, {large[name]:.2f} s for 300",
            at_most=True,
        )
        for name in COMMANDS
    ]
