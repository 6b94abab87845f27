"""CPU-bound programs on the emulated MSP430, with its current traced, against mspdebug."""

import os
import time
from pathlib import Path

from benchmarks.result import Result
from motebench.boards import load_board
from motebench.emulator import Network
from tests.support.msp430 import build, memory_after_mspdebug

SOURCE = Path(__file__).with_name("msp430_workloads.c")
REPEATS = {"cipher": 6000, "crc32": 1000, "sort": 2500, "recursion": 4000, "xtea": 3000}
RUNS = 3


def on_our_emulator(image: Path) -> tuple[float, bytes, int]:
    """CPU seconds from loading the image on, the checksum, and the cycles emulated."""
    start = time.process_time()
    board = load_board("telosb")
    with Network() as network:
        node = network.add(image, board)
        node.start_trace(board.marker_pin)
        while not node.ended:
            network.run(10)
        return time.process_time() - start, node.read_memory("checksum", 2), node.active_cycles


def on_mspdebug(image: Path) -> tuple[float, bytes]:
    before = os.times()
    checksum = memory_after_mspdebug(image, "checksum", 2)
    after = os.times()
    user_s = after.children_user - before.children_user
    return user_s + after.children_system - before.children_system, checksum


def compare(workload: str, repeat: int) -> Result:
    image = build(f"#define WORKLOAD {workload}\n#define REPEAT {repeat}\n{SOURCE.read_text()}")
    ours_s, checksum, cycles = min(on_our_emulator(image) for _ in range(RUNS))
    theirs_s, expected = min(on_mspdebug(image) for _ in range(RUNS))
    if checksum != expected:
        raise RuntimeError(f"{workload}: checksum {checksum.hex()}, mspdebug's {expected.hex()}")
    ours, theirs = cycles / ours_s / 1e6, cycles / theirs_s / 1e6
    detail = f"{ours:.0f} against {theirs:.0f} Mcycle/s of CPU time, best of {RUNS}"
    return Result(f"MSP430 {workload}, speed over mspdebug", theirs_s / ours_s, 10, detail)


def measure() -> list[Result]:
    return [compare(workload, repeat) for workload, repeat in REPEATS.items()]
