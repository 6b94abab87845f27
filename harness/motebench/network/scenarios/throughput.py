"""Senders contend for the channel, and mote 0 counts what arrives."""

from __future__ import annotations

import struct
from random import Random
from typing import TYPE_CHECKING

from motebench.errors import MotebenchError
from motebench.network.scenario import (
    ACKS,
    SECURITY,
    STACK_FACTORS,
    Order,
    Paired,
    Scenario,
    Script,
    ticks,
)
from motebench.tasks.model import Factor, Levels
from motebench.tasks.tinysec import MAX_PAYLOAD

if TYPE_CHECKING:
    from motebench.network.recording import Recording
    from motebench.network.topology import Layout

RECEIVER = 0
WARM_UP_S = 0.25  # so that the count neither starts nor ends on an empty channel
COUNTS = 0  # the kind of record
_SHORTER_THAN_AE = {"none": 5, "auth": 4, "ae": 0}  # bytes, in TinySec's own CBC frames
_BLOCK_BYTES = 8


class Throughput(Scenario):
    name = "network.throughput"
    title = "Throughput"
    application = "throughput/ThroughputAppC.nc"
    default_topology = {"grid": (4, 4), "spacing_m": 0.5}  # noqa: RUF012
    paired = (
        Paired("throughput_change", "throughput", relative=True),
        Paired("acked_rate_added", "acked_rate"),
    )
    factors = (
        Factor("senders", 1, range(1, 1000)),
        SECURITY,
        Factor("payload", 24, range(1, MAX_PAYLOAD + 1)),
        Factor("equal", "payload", ("payload", "frame")),  # what the security modes share
        Factor("rate", 0, range(101)),  # packets a second from each sender; 0 is flat out
        Factor("seconds", 30, range(1, 1801)),  # flat out, 65,536 IVs last longer
        ACKS,
        *STACK_FACTORS,
    )

    def script(self, levels: Levels, layout: Layout, random: Random) -> Script:
        senders = range(1, int(levels["senders"]) + 1)
        if len(senders) >= layout.count:
            raise MotebenchError(
                f"{len(senders)} senders and a receiver need {len(senders) + 1} motes, "
                f"and the topology has {layout.count}"
            )
        if distant := [mote for mote in senders if not layout.in_range(mote, RECEIVER)]:
            raise MotebenchError(f"sender {distant[0]} is out of range of the receiver, mote 0")
        settings = struct.pack("<HBB", ticks(WARM_UP_S), _payload(levels), int(levels["rate"]))
        orders = {RECEIVER: Order("receiver", settings)}
        orders |= {mote: Order("sender", settings) for mote in senders}
        return Script(WARM_UP_S + int(levels["seconds"]), orders)

    def figures(self, recording: Recording) -> dict[str, float]:
        counts = [mote.records(COUNTS, "3I")[0] for mote in recording.motes]
        seconds = int(recording.levels["seconds"])
        sent, acked, received = (sum(column) / seconds for column in zip(*counts, strict=True))
        figures = {"throughput": received, "sent_rate": sent}
        return figures | ({"acked_rate": acked} if recording.levels["acks"] == "on" else {})

    def steps(self, recording: Recording) -> dict[str, float]:
        step = 1 / int(recording.levels["seconds"])
        return dict.fromkeys(("throughput", "sent_rate", "acked_rate"), step)


def _payload(levels: Levels) -> int:
    payload = int(levels["payload"])
    if levels["equal"] == "payload":
        return payload
    longest = MAX_PAYLOAD - max(_SHORTER_THAN_AE.values())
    if not (_BLOCK_BYTES <= payload <= longest and str(levels["scheme"]).startswith("cbc-")):
        raise MotebenchError(
            f'equal = "frame" needs a CBC scheme and a payload of {_BLOCK_BYTES} to {longest} bytes'
        )
    return payload + _SHORTER_THAN_AE[str(levels["security"])]


SCENARIO = Throughput()
