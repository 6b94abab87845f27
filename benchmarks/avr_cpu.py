"""CPU-bound ATmega128 programs on our emulator, with its current model on, and on libsimavr.

simavr is linked statically and has its default settings, as its own command line does.
"""

import resource
import time
from pathlib import Path

from benchmarks.result import Result
from motebench.boards import load_board
from motebench.emulator import Network
from tests.support.simavr import avr_program, peer, run_on_simavr

WORKLOADS = Path(__file__).with_name("avr_workloads")
REPEATS = 3


def _children_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _one_trial(image: Path) -> tuple[float, float, int]:
    """CPU seconds of ours and of simavr, loading included, and the cycles."""
    start = _children_s()
    expected = run_on_simavr(image)
    theirs = _children_s() - start
    start = time.process_time()
    with Network() as network:
        node = network.add(image, load_board("mica2"))
        node.start_trace("PC0")
        network.run(600)
        ours = time.process_time() - start
        ram, cycles = node.read_memory(0x800100, 0x1000), node.cycles
    if (ram, cycles) != (expected.data[0x100:], expected.states[-1].cycles):
        raise AssertionError(f"the two emulators disagree on {image}")
    return ours, theirs, cycles


def _compare(source: Path) -> Result:
    header = (WORKLOADS / "workload.h").read_text()
    image = avr_program(source.read_text().replace('#include "workload.h"', header), "-lm")
    trials = [_one_trial(image) for _ in range(REPEATS)]
    ours, theirs, cycles = (min(column) for column in zip(*trials, strict=True))
    detail = (
        f"{cycles / ours / 1e6:.0f} against {cycles / theirs / 1e6:.0f} Mcycle/s of CPU time, "
        f"best of {REPEATS}, with equal memory and cycles"
    )
    return Result(f"AVR, {source.stem}: speed against simavr", theirs / ours, 5, detail)


def measure() -> list[Result]:
    peer()
    return [_compare(source) for source in sorted(WORKLOADS.glob("*.c"))]
