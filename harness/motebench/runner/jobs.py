"""The units of work that pass between the scheduler and a bench, here or on another machine."""

import hashlib
from dataclasses import dataclass

from motebench.analysis.measurement import Measurement
from motebench.boards import Board
from motebench.firmware import Image
from motebench.network.replicate import NetworkJob, Recorded
from motebench.tasks.model import Fields, Trial
from motebench.testbed.spec import Testbed
from motebench_instruments.interfaces import Settings


@dataclass(frozen=True)
class Plan:
    """How to capture one point, as its pilot found."""

    repeat: int
    peak_a: float
    record_s: float
    idle_s: float
    sleep_peak_a: float | None = None  # a finer range for the idle current
    overhead_stack: int = 0  # the empty task's
    bench_s: float = 0.0  # that the pilot took
    prepare_s: float = 0.0  # on Avrora: from reset until the mote is ready
    overhead_cycles: int = 0  # on Avrora: an empty loop's


@dataclass(frozen=True)
class Job:
    """A pilot if it has no plan, and otherwise one capture."""

    testbed: Testbed
    run_seed: int
    point: str
    seed: int
    image: Image
    board: Board
    trial: Trial
    computes: bool
    idle_s: float
    slack_s: float
    fixed_repeat: int | None
    precision: float | None
    plan: Plan | None


@dataclass(frozen=True)
class Taken:
    encoded: bytes
    measurement: Measurement
    settings: Settings
    output: Fields
    peer_output: Fields


AnyJob = Job | NetworkJob
Result = Plan | Taken | Recorded


def derived_seed(*parts: object) -> int:
    """Stable across processes and releases, unlike `hash`."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:7])
