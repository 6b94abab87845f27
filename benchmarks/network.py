"""Mica2 motes that each offer a TinySec-AE packet a second, for 10 s, with the current model on.

360 in a grid are timed against 36. If MOTEBENCH_AVRORA names a jar, 36 that all hear each other are
timed against Avrora too, with the same image and the same orders.
"""

import multiprocessing
import os
import re
import resource
import struct
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.result import Result
from motebench.avrora.program import Avrora
from motebench.boards import load_board
from motebench.emulator import Medium, Network
from motebench.firmware import build
from motebench.mote.protocol import FLAG, Kind, Message, encode, pack_run
from motebench.network.scenario import Order, Script
from motebench.network.scenarios.throughput import SCENARIO
from motebench.tasks import complete_levels

SECONDS = 10
SPACING_M = 10  # a frame carries about 21 m
REPEATS = 3
LEVELS = complete_levels(SCENARIO, {"security": "ae"})
_WHILE_IT_BOOTS = FLAG * 100


@dataclass(frozen=True)
class Cost:
    cpu_s: float
    peak_mb: float  # of the whole process
    added_mb: float  # by the network
    bytes_sent: int


def _orders(count: int) -> list[bytes]:
    random, order = Random(0), Order("sender", struct.pack("<HBB", 0, 24, 1))
    calls = SCENARIO.calls(LEVELS, Script(SECONDS, dict.fromkeys(range(count), order)), random)
    runs = (pack_run(call, 1, random.getrandbits(16), False, False) for call in calls.values())
    return [_WHILE_IT_BOOTS + encode(Message(Kind.RUN, 1, run)) for run in runs]


def _memory_mb(field: str) -> float:
    return int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0]) / 1e3


def _emulate(elf: Path, rows: int, columns: int, spread: bool) -> Cost:
    board, orders = load_board("mica2"), _orders(rows * columns)
    before_mb, start = _memory_mb("VmRSS"), time.process_time()
    places = [(SPACING_M * x, SPACING_M * y) for y in range(rows) for x in range(columns)]
    with Network(0, Medium.from_positions(places) if spread else None) as network:
        for order in orders:
            network.add(elf, board).uart_write(order)
        network.run(SECONDS)
        sent = sum(node.radio_bytes_sent for node in network.nodes)
    peak_mb = _memory_mb("VmHWM")
    return Cost(time.process_time() - start, peak_mb, peak_mb - before_mb, sent)


def _ours(elf: Path, rows: int, columns: int, spread: bool) -> Cost:
    """Each trial has a process of its own, so that its peak memory is its own."""
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        trials = [pool.submit(_emulate, elf, rows, columns, spread) for _ in range(REPEATS)]
        return min((trial.result() for trial in trials), key=lambda cost: cost.cpu_s)


def _avrora(avrora: Avrora, elf: Path, count: int) -> tuple[float, int]:
    """Its CPU seconds, and the bytes that its motes sent."""
    options = {
        "colors": "false",
        "simulation": "sensor-network",
        "platform": "mica2",
        "input": "elf",
        "nodecount": count,
        "update-node-id": "false",
        "seconds": SECONDS,
        "monitors": "energy,packet,serial",
        "show-packets": "false",
        "ports": "",  # or else `serial` listens on TCP port 2390 of every interface
        "devices": ",".join(f"{node}:0:in{node}:out{node}" for node in range(count)),
    }
    command = [*avrora.java, "-Duser.home=.", "-jar", str(avrora.jar.absolute())]
    command += [*(f"-{name}={value}" for name, value in options.items()), str(elf)]
    with TemporaryDirectory() as name:
        for node, order in enumerate(_orders(count)):
            Path(name, f"in{node}").write_bytes(order)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        text = subprocess.check_output(
            command, cwd=name, stderr=subprocess.DEVNULL, encoding="latin-1", timeout=1800
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    sent = [int(size) for size in re.findall(r"(?m)^ *\d+ +(\d+) */ *\d+ +\d+ */", text)]
    if "Simulated time:" not in text or len(sent) != count:
        raise AssertionError(f"Avrora did not finish the run: {text[-2000:]}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, sum(sent)


def _scaling(elf: Path) -> list[Result]:
    few, many = _ours(elf, 6, 6, spread=True), _ours(elf, 18, 20, spread=True)
    times = (
        f"{many.cpu_s:.2f} against {few.cpu_s:.2f} s of CPU, best of {REPEATS}; "
        f"{many.bytes_sent:,} against {few.bytes_sent:,} bytes on air"
    )
    sizes = (
        f"{many.added_mb:.1f} against {few.added_mb:.1f} MB over the idle process; "
        f"{many.peak_mb:.0f} against {few.peak_mb:.0f} MB in all"
    )
    work = "360 motes in a grid against 36"
    return [
        Result(f"{work}: time", many.cpu_s / few.cpu_s, 15, times, at_most=True),
        Result(f"{work}: memory", many.added_mb / few.added_mb, 15, sizes, at_most=True),
    ]


def measure() -> list[Result]:
    elf = build(SCENARIO.target, SCENARIO.code(LEVELS)).path
    results = _scaling(elf)
    ours = _ours(elf, 6, 6, spread=False)
    work = f"36 motes for {SECONDS} s"
    results.append(Result(f"{work}: MB", ours.peak_mb, 100, "the whole process", at_most=True))
    if jar := os.environ.get("MOTEBENCH_AVRORA"):
        theirs_s, sent = _avrora(Avrora.find(Path(jar)), elf, 36)
        detail = (
            f"{ours.cpu_s:.2f} against {theirs_s:.1f} s of CPU; "
            f"{ours.bytes_sent:,} against {sent:,} bytes on air"
        )
        results.append(Result(f"{work}: speed against Avrora", theirs_s / ours.cpu_s, 15, detail))
    return results
