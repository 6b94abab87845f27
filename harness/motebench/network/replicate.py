"""One replicate, from the motes' orders to their last reply. It is the same on every testbed."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from motebench.boards import Board
from motebench.errors import MotebenchError
from motebench.firmware import Image
from motebench.mote import Refused
from motebench.mote.protocol import REFUSALS, Decoder, Kind, Message, encode, pack_run
from motebench.network.fleet import Fleet
from motebench.network.recording import MoteLog, Recording, encode_recording
from motebench.network.scenario import SETTLE_S
from motebench.network.scenarios import find_scenario
from motebench.network.topology import Topology
from motebench.tasks.model import Call, Level
from motebench.testbed.spec import Testbed

GRACE_S = 5.0  # for the orders, the radio's start and the last records
CLOCK_ERROR = 1e-3  # of a mote's crystal, at the very worst
MAX_LOG_BYTES = 32_000_000  # of all the motes of one replicate


@dataclass(frozen=True)
class NetworkJob:
    testbed: Testbed
    task: str
    levels: dict[str, Level]
    topology: Topology | None
    seed: int
    image: Image
    board: Board


@dataclass(frozen=True)
class Outcome:
    """What a run keeps in memory of one replicate."""

    figures: dict[str, float]
    steps: dict[str, float]
    motes: int
    duration_s: float
    bench_s: float


@dataclass(frozen=True)
class Recorded:
    encoded: bytes
    outcome: Outcome


def outcome_of(recording: Recording) -> Outcome:
    recording.check()
    scenario = find_scenario(recording.task)
    figures, steps = scenario.figures(recording), scenario.steps(recording)
    return Outcome(figures, steps, len(recording.motes), recording.duration_s, recording.bench_s)


def replicate(fleet: Fleet, job: NetworkJob) -> Recorded:
    recording = record(fleet, job)
    return Recorded(encode_recording(recording), outcome_of(recording))


def record(fleet: Fleet, job: NetworkJob) -> Recording:
    scenario, random = find_scenario(job.task), Random(job.seed)
    layout = scenario.layout(job.levels, job.topology)
    # Drawn before the script, which may draw more numbers at one level than at another.
    seeds = [random.getrandbits(16) for _ in range(layout.count)]
    script = scenario.script(job.levels, layout, random)
    fleet.load(job.image, job.board, layout.topology, script.orders, job.seed)
    began_s, before = fleet.now(), {mote: fleet.energy_j(mote) for mote in script.orders}
    calls = scenario.calls(job.levels, script, random)
    logs = _converse(fleet, calls, seeds, SETTLE_S + script.duration_s)
    motes = []
    for mote, order in script.orders.items():
        used = zip(before[mote] or (), fleet.energy_j(mote) or (), strict=True)
        motes.append(MoteLog(mote, order.role, logs[mote], *(end - start for start, end in used)))
    return Recording(
        task=job.task,
        levels=job.levels,
        seed=job.seed,
        duration_s=script.duration_s,
        bench_s=fleet.now() - began_s,
        facts=dict(script.facts),
        rom_bytes=job.image.rom_bytes,
        ram_bytes=job.image.ram_bytes,
        motes=motes,
        packets=bytes(fleet.packets.data) if fleet.packets else b"",
        packets_left_out=fleet.packets.left_out if fleet.packets else 0,
    )


def _converse(
    fleet: Fleet, calls: Mapping[int, Call], seeds: list[int], duration_s: float
) -> dict[int, bytes]:
    """Orders go to all the motes at once, so that they start together."""
    orders = {mote: pack_run(call, 1, seeds[mote], False, False) for mote, call in calls.items()}
    for mote, order in orders.items():
        fleet.write(mote, encode(Message(Kind.RUN, 1, order)))
    deadline_s = fleet.now() + duration_s * (1 + CLOCK_ERROR) + GRACE_S
    logs = {mote: bytearray() for mote in calls}
    running, size = {mote: Decoder() for mote in calls}, 0
    while running and fleet.now() < deadline_s:
        fleet.wait()
        for mote in list(running):
            if data := fleet.read(mote):
                logs[mote] += data
                size += len(data)
                if _has_ended(mote, running[mote].feed(data)):
                    del running[mote]
        if size > MAX_LOG_BYTES:
            raise MotebenchError(
                f"the motes' logs are over the limit of {MAX_LOG_BYTES:,} bytes; shorten the run"
            )
    return {mote: bytes(log) for mote, log in logs.items()}


def _has_ended(mote: int, messages: list[Message]) -> bool:
    for message in messages:
        if message.kind == Kind.REFUSED:
            reason = REFUSALS.get(int.from_bytes(message.data, "little"), "no reason given")
            raise Refused(f"mote {mote} refused its orders: {reason}")
    return any(message.kind in (Kind.RESULT, Kind.BOOTED) for message in messages)
