"""Opens the bench that a testbed file describes."""

from contextlib import ExitStack

from motebench.testbed.bench import Bench
from motebench.testbed.spec import Testbed
from motebench.testbed.virtual import VirtualBench


def open_bench(testbed: Testbed, seed: int) -> Bench:
    exits = ExitStack()
    try:
        return VirtualBench(testbed, seed, exits)
    except BaseException:
        exits.close()
        raise
