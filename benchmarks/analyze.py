"""`motebench analyze` on large files, each as a whole process with a warm page cache."""

import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np
import polars as pl

from benchmarks.result import Result

CSV_ROWS = 10_000_000
STORED_SAMPLES = 100_000_000
STREAM_SAMPLES = 1_000_000_000
MEMORY_LIMIT_MB = 400
STEP_S = 1e-5
BLOCK = 1_000_000
WINDOWS_PER_BLOCK = 10
ROUNDS = 3

ANALYZE = "from motebench.cli import main; main()"
LOADTXT = """
import sys, numpy
table = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
print(numpy.trapezoid(table[:, 1] * (table[:, 2] > 1.5), table[:, 0]))
"""
READ = """
import sys, h5py
with h5py.File(sys.argv[1]) as file:
    current, marker = file["task/current"][:], file["task/marker"][:]
"""
# A child's peak starts from its parent's size, so a small process does the starting.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak if sys.platform == "darwin" else peak * 1024)
"""


def measure() -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        return [step(Path(folder) / "capture") for step in (_csv, _stored, _memory)]


def _block() -> tuple[np.ndarray, np.ndarray]:
    period = BLOCK // WINDOWS_PER_BLOCK
    marker = (np.arange(BLOCK) + period // 4) % period >= period // 2
    current = 0.002 + 0.018 * marker + np.random.default_rng(0).normal(0, 1e-4, BLOCK)
    return current.astype(np.float32), marker.astype(np.uint8)


def _python(*arguments: object) -> str:
    command = [sys.executable, "-c", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def _race(*commands: tuple[object, ...]) -> tuple[list[float], list[str]]:
    """The best time and the output of each command, run in turn."""
    best, outputs = [math.inf] * len(commands), [""] * len(commands)
    for _ in range(ROUNDS):
        for index, command in enumerate(commands):
            start = time.perf_counter()
            outputs[index] = _python(*command)
            best[index] = min(best[index], time.perf_counter() - start)
    return best, outputs


def _check_charge(output: str, expected_c: float) -> None:
    charge_c = sum(window["charge_c"] for window in json.loads(output)["windows"])
    if not math.isclose(charge_c, expected_c, rel_tol=1e-6):
        raise AssertionError(f"analyze found {charge_c} C, not {expected_c} C")


def _csv(path: Path) -> Result:
    current, marker = _block()
    with path.open("wb") as file:
        for first in range(0, CSV_ROWS, BLOCK):
            times = (first + np.arange(BLOCK)) * STEP_S
            frame = pl.DataFrame({"time_s": times, "current_a": current, "marker_v": marker * 3.0})
            frame.write_csv(file, include_header=first == 0, float_precision=6)
    ours = (ANALYZE, "analyze", path, "--marker", "marker", "--supply", 3, "--json")
    (ours_s, numpy_s), (output, charge) = _race(ours, (LOADTXT, path))
    _check_charge(output, float(charge))
    detail = f"{ours_s:.2f} s; numpy.loadtxt and trapezoid {numpy_s:.2f} s"
    return Result(f"analyze a CSV of {CSV_ROWS:,} rows", numpy_s / ours_s, 1.5, detail)


def _write_stored(path: Path, count: int, repeat_on_disk: bool = True) -> float:
    """Returns the charge in its windows. Unless repeated on disk, one block is mapped often."""
    current, marker = _block()
    with h5py.File(path, "w") as file:
        file.attrs.update(supply_v=3.0, burden_ohm=1.0, zero_a=0.0, meta="{}")
        task = file.create_group("task")
        task.attrs.update(step_s=STEP_S, start_s=0.0, aperture_s=STEP_S)
        for name, block in (("current", current), ("marker", marker)):
            if repeat_on_disk:
                target = task.create_dataset(name, (count,), block.dtype)
            else:
                target = h5py.VirtualLayout((count,), block.dtype)
                block = h5py.VirtualSource(file.create_dataset(name, data=block))
            for first in range(0, count, BLOCK):
                target[first : first + BLOCK] = block
            if not repeat_on_disk:
                task.create_virtual_dataset(name, target)
    return float(current[marker > 0].sum(dtype=np.float64)) * STEP_S * count / BLOCK


def _stored(path: Path) -> Result:
    charge_c = _write_stored(path, STORED_SAMPLES)
    (ours_s, read_s), (output, _) = _race((ANALYZE, "analyze", path, "--json"), (READ, path))
    _check_charge(output, charge_c)
    work = f"analyze {STORED_SAMPLES:,} stored samples, over the time to read them"
    return Result(work, ours_s / read_s, 2, f"{ours_s:.2f} s; h5py {read_s:.2f} s", at_most=True)


def _memory(path: Path) -> Result:
    peaks_mb = []
    for count in (STREAM_SAMPLES, STREAM_SAMPLES // 10):
        charge_c = _write_stored(path, count, repeat_on_disk=False)
        command = (sys.executable, "-c", ANALYZE, "analyze", path, "--json")
        output, peak = _python(PEAK, *command).splitlines()
        _check_charge(output, charge_c)
        peaks_mb.append(int(peak) / 1e6)
    work = f"memory to analyze {STREAM_SAMPLES:,} samples, over {MEMORY_LIMIT_MB} MB"
    detail = "{:.0f} MB; {:.0f} MB for a tenth as many".format(*peaks_mb)
    return Result(work, max(peaks_mb) / MEMORY_LIMIT_MB, 1, detail, at_most=True)
