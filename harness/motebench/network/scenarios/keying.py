"""Each mote tells its neighbours a reading, under one of TinySec's three keying schemes."""

from __future__ import annotations

import struct
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from random import Random
from statistics import fmean
from typing import TYPE_CHECKING

from motebench.errors import CaptureFault, MotebenchError
from motebench.network.scenario import (
    FOLDER,
    STACK_FACTORS,
    TIMER_HZ,
    Order,
    Paired,
    Scenario,
    Script,
    exchange_ticks,
)
from motebench.tasks import tinysec
from motebench.tasks.model import Code, Factor, Levels

if TYPE_CHECKING:
    from motebench.network.recording import Recording
    from motebench.network.topology import Layout

SENT, HEARD = range(2)  # kinds of record
MAX_NEIGHBOURS = 8  # as in KeyingP.nc
KEY_SLOTS = MAX_NEIGHBOURS + 1  # its own group's, and each neighbour's
Neighbours = list[list[int]]
KeyName = Callable[[int, int], str]  # of the key under which one mote sends to another


class Keying(Scenario):
    name = "network.keying"
    title = "Keying"
    application = "keying/KeyingAppC.nc"
    default_topology = {"grid": (4, 9), "spacing_m": 0.3, "reach_m": 0.35}  # noqa: RUF012
    baseline = ("keying", "network")
    paired = (Paired("reading_energy_added", "reading_energy"),)
    factors = (
        Factor("keying", "network", ("network", "link", "group")),
        Factor("payload", 24, range(tinysec.MAX_PAYLOAD + 1)),
        Factor("rounds", 3, range(1, 1001)),
        Factor("acks", "off", ("on", "off")),  # a broadcast never has one
        *STACK_FACTORS,
    )

    def link_security(self, levels: Levels) -> str:
        """Its frames name their source, by which a receiver picks the key."""
        return "ae"

    def code(self, levels: Levels) -> Code:
        code = super().code(levels)
        return replace(
            code,
            sources=(*code.sources, FOLDER / "keying" / "key_size.c"),
            defines=(*code.defines, ("TINYSEC_KEY_SLOTS", str(KEY_SLOTS))),
        )

    def script(self, levels: Levels, layout: Layout, random: Random) -> Script:
        neighbours = _neighbours(layout)
        name_of = _key_names(str(levels["keying"]), neighbours, random)
        rings = [
            list(dict.fromkeys(name for n in near for name in (name_of(mote, n), name_of(n, mote))))
            for mote, near in enumerate(neighbours)
        ]
        size = tinysec.key_bytes(levels["scheme"])
        keys = {name: random.randbytes(size) for ring in rings for name in ring}
        # Every scheme has the same timetable, so that they listen for equally long.
        turn = max(map(len, neighbours)) * exchange_ticks(levels)
        period, rounds, orders = layout.count * turn, int(levels["rounds"]), {}
        for mote, (near, ring) in enumerate(zip(neighbours, rings, strict=True)):
            sizes = levels["payload"], len(near), len(ring), size
            settings = struct.pack("<IIH4B", mote * turn, period, rounds, *sizes)
            for other in near:
                slots = ring.index(name_of(mote, other)), ring.index(name_of(other, mote))
                settings += struct.pack("<HBB", other, *slots)
            orders[mote] = Order("mote", settings + b"".join(keys[name] for name in ring))
        facts = {"rings": rings, "keys": {name: key.hex() for name, key in keys.items()}}
        return Script(rounds * period / TIMER_HZ, orders, facts)

    def figures(self, recording: Recording) -> dict[str, float]:
        motes, rounds = recording.motes, int(recording.levels["rounds"])
        frames, elapsed, key_ram = zip(*(m.records(SENT, "IIH")[0] for m in motes), strict=True)
        heard = [count for mote in motes for _, _, count in mote.records(HEARD, "HBH")]
        exposures, readings = _exposures(recording), rounds * len(motes)
        figures = {
            "exposure": fmean(exposures),
            "worst_exposure": max(exposures),
            "keys": fmean(map(len, recording.facts["rings"])),
            "key_ram": fmean(key_ram),
            "frames": sum(frames) / readings,
            "broadcast_time": sum(elapsed) * motes[0].reply.tick_s / readings,
            "delivery": fmean(heard) / rounds,
        }
        supply_j = [mote.supply_j for mote in motes if mote.supply_j is not None]
        return figures | ({"reading_energy": sum(supply_j) / readings} if supply_j else {})

    def steps(self, recording: Recording) -> dict[str, float]:
        links = sum(len(mote.records(HEARD, "HBH")) for mote in recording.motes)
        return {"delivery": 1 / (links * int(recording.levels["rounds"]))}


def _neighbours(layout: Layout) -> Neighbours:
    if layout.count < 3:
        raise MotebenchError("it takes three motes for one to be captured and two to go on")
    layout.hops_among(range(layout.count))
    neighbours = [layout.neighbours(mote) for mote in range(layout.count)]
    for mote, near in enumerate(neighbours):
        if len(near) > MAX_NEIGHBOURS:
            raise MotebenchError(
                f"mote {mote} has {len(near)} neighbours, over the limit of {MAX_NEIGHBOURS}; "
                "set or lower reach_m"
            )
    return neighbours


def _key_names(keying: str, neighbours: Neighbours, random: Random) -> KeyName:
    if keying == "network":
        return lambda sender, receiver: "network"
    if keying == "link":
        return lambda sender, receiver: f"link {min(sender, receiver)}-{max(sender, receiver)}"
    # In random order, a mote with no group starts one, which its free neighbours join.
    head_of: dict[int, int] = {}
    for head in random.sample(range(len(neighbours)), len(neighbours)):
        for member in () if head in head_of else (head, *neighbours[head]):
            head_of.setdefault(member, head)
    return lambda sender, receiver: f"group {head_of[sender]}"


def _exposures(recording: Recording) -> list[float]:
    """For each mote, the share of the deliveries between two others that its keys would open."""
    rings = recording.facts["rings"]
    everywhere: Counter[str] = Counter()
    involving: list[Counter[str]] = [Counter() for _ in rings]
    for mote in recording.motes:
        for source, slot, count in mote.records(HEARD, "HBH"):
            for tally in everywhere, involving[source], involving[mote.address]:
                tally[rings[mote.address][slot]] += count
    total, shares = everywhere.total(), []
    for ring, own in zip(rings, involving, strict=True):
        if others := total - own.total():  # the hub of a star has a part in every delivery
            shares.append(sum(everywhere[name] - own[name] for name in ring) / others)
    if not shares:
        raise CaptureFault("no reading arrived")
    return shares


SCENARIO = Keying()
