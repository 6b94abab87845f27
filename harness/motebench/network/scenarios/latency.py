"""Packets cross a landmark routing tree, and the base station times their return."""

from __future__ import annotations

import struct
from random import Random
from statistics import fmean
from typing import TYPE_CHECKING

from motebench.errors import CaptureFault, MotebenchError
from motebench.network.scenario import (
    ACKS,
    SECURITY,
    STACK_FACTORS,
    TIMER_HZ,
    Order,
    Paired,
    Scenario,
    Script,
    exchange_ticks,
)
from motebench.tasks.model import Factor, Levels
from motebench.tasks.tinysec import MAX_PAYLOAD

if TYPE_CHECKING:
    from motebench.network.recording import Recording
    from motebench.network.topology import Layout

BASE = 0
RETURNED = 0  # the kind of record
MAX_NEIGHBOURS = 64  # as in LandmarkP.nc
PROBE_BYTES = 8


class Latency(Scenario):
    name = "network.latency"
    title = "Latency over a landmark tree"
    application = "latency/LatencyAppC.nc"
    default_topology = {  # noqa: RUF012
        "positions": [(-0.6, 0.45)],
        "grid": (4, 9),
        "spacing_m": 0.3,
        "reach_m": 0.35,
    }
    paired = (
        Paired("latency_added", "latency"),
        Paired("latency_change", "latency", relative=True),
        Paired("hop_latency_added", "hop_latency"),
    )
    factors = (
        Factor("hops", 4, range(4, 101)),  # with those from and to the base station
        SECURITY,
        Factor("payload", 24, range(PROBE_BYTES, MAX_PAYLOAD + 1)),
        Factor("packets", 25, range(1, 1001)),
        ACKS,
        *STACK_FACTORS,
    )

    def script(self, levels: Levels, layout: Layout, random: Random) -> Script:
        hops, packets = int(levels["hops"]), int(levels["packets"])
        depths = _depths(layout)
        source, sink = _ends(depths, hops - 2, layout, random)
        # Beacons go out from the landmark outwards, one at a time; then the sink lays its trail.
        slot, order = exchange_ticks(levels), sorted(depths, key=depths.__getitem__)
        trail_at = len(order) * slot
        probes_at, period = trail_at + (depths[sink] + 1) * slot, hops * slot
        shared = struct.pack(
            "<3I4HB",
            trail_at,
            probes_at,
            period,
            order[0],
            source,
            sink,
            packets,
            levels["payload"],
        )
        orders = {BASE: Order("base", struct.pack("<I", 0) + shared)}
        for rank, mote in enumerate(order):
            near = [other for other in layout.neighbours(mote) if other != BASE]
            if len(near) > MAX_NEIGHBOURS:
                raise MotebenchError(
                    f"mote {mote} has {len(near)} neighbours, over the limit of {MAX_NEIGHBOURS}; "
                    "lower reach_m"
                )
            role = {sink: "sink", source: "source", order[0]: "landmark"}.get(mote, "router")
            own = struct.pack("<I", rank * slot) + shared + struct.pack(f"<{len(near)}H", *near)
            orders[mote] = Order(role, own)
        return Script((probes_at + packets * period) / TIMER_HZ, orders)

    def figures(self, recording: Recording) -> dict[str, float]:
        (base,) = recording.with_role("base")
        hops, packets = int(recording.levels["hops"]), int(recording.levels["packets"])
        returned = base.records(RETURNED, "IB")
        if detours := {taken for _, taken in returned} - {hops}:
            raise CaptureFault(f"a beacon was lost, and the route took {min(detours)} hops")
        if not returned:
            raise CaptureFault(f"none of {packets} packets returned")
        latency = fmean(elapsed for elapsed, _ in returned) * base.reply.tick_s
        return {
            "latency": latency,
            "hop_latency": latency / hops,
            "delivery": len(returned) / packets,
        }

    def steps(self, recording: Recording) -> dict[str, float]:
        return {"delivery": 1 / int(recording.levels["packets"])}


def _depths(layout: Layout) -> dict[int, int]:
    """From the landmark, which is the mote with the shortest longest route."""
    field = range(1, layout.count)
    if len(field) < 3:
        raise MotebenchError("a route needs a base station and three more motes")
    hops = layout.hops_among(field)
    return dict(zip(field, map(int, hops[hops.max(axis=1).argmin()]), strict=True))


def _ends(depths: dict[int, int], length: int, layout: Layout, random: Random) -> tuple[int, int]:
    """Two motes in range of the base station whose route through the landmark has this length."""
    ends = [mote for mote, depth in depths.items() if depth and layout.in_range(BASE, mote)]
    pairs = [(a, b) for a in ends for b in ends if a != b and depths[a] + depths[b] == length]
    if not pairs:
        deepest = sorted(depths[mote] for mote in ends)[-2:]
        longest = f"; the longest has {sum(deepest) + 2}" if len(deepest) == 2 else ""
        raise MotebenchError(
            f"no route has {length + 2} hops and both its ends in range of the base station, "
            f"mote {BASE}{longest}"
        )
    return random.choice(pairs)


SCENARIO = Latency()
