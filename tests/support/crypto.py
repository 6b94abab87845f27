from pathlib import Path

from motebench.tasks.algorithm import algorithms
from motebench.tasks.calls import call_for
from motebench.tasks.reference import run_on_host
from motebench.tasks.vectors import read_vectors

ROOT = Path(__file__).parents[2]
VECTORS = ROOT / "tests" / "vectors"
ALGORITHMS = algorithms()
# Key exchange has tests of its own.
SYMMETRIC_FILES = [
    path
    for path in sorted(VECTORS.glob("*.json"))
    if read_vectors(path).algorithm.split("-")[0] not in ("dh", "ecdh")
]


def on_host(name, operation, message, repeat=1):
    algorithm = ALGORITHMS[name]
    return run_on_host(algorithm.code(), call_for(algorithm, operation, message), repeat)


def flipped(data, bit):
    changed = bytearray(data)
    changed[bit // 8 % len(data)] ^= 1 << bit % 8
    return bytes(changed)
