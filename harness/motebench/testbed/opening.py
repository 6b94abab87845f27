"""Opens the bench that a testbed file describes."""

from contextlib import ExitStack

from motebench.testbed.bench import Bench
from motebench.testbed.lab import LabBench
from motebench.testbed.spec import Testbed
from motebench.testbed.virtual import VirtualBench


def open_bench(testbed: Testbed, seed: int) -> Bench:
    exits = ExitStack()
    try:
        if testbed.kind == "lab":
            return LabBench(testbed, exits)
        return VirtualBench(testbed, seed, exits)
    except BaseException:
        exits.close()
        raise
