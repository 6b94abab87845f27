"""Mote 0 times packets that mote 1 sends straight back, and times its own sealing."""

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

TRIAL, SEALING = range(2)  # kinds of record
SEALS = 16  # in one timing, as in EchoP.nc


class Echo(Scenario):
    name = "network.echo"
    title = "Round trip"
    application = "echo/EchoAppC.nc"
    default_topology = {"grid": (1, 2)}  # noqa: RUF012
    paired = (Paired("send_time_added", "send_time"), Paired("round_trip_added", "round_trip"))
    factors = (
        SECURITY,
        Factor("payload", MAX_PAYLOAD, range(1, MAX_PAYLOAD + 1)),
        Factor("packets", 100, range(1, 10_001)),
        ACKS,
        *STACK_FACTORS,
    )

    def script(self, levels: Levels, layout: Layout, random: Random) -> Script:
        if layout.count < 2 or not layout.in_range(0, 1):
            raise MotebenchError("motes 0 and 1 must be in range of each other")
        period, packets = 2 * exchange_ticks(levels), int(levels["packets"])
        settings = struct.pack("<HHB", period, packets, levels["payload"])
        orders = {0: Order("sender", settings), 1: Order("echo", settings)}
        return Script((packets + 1) * period / TIMER_HZ, orders)

    def figures(self, recording: Recording) -> dict[str, float]:
        (sender,) = recording.with_role("sender")
        packets, tick_s = int(recording.levels["packets"]), sender.reply.tick_s
        trials = sender.records(TRIAL, "II")
        if not trials:
            raise CaptureFault(f"none of {packets} packets returned")
        figures = {
            "round_trip": fmean(back for _, back in trials) * tick_s,
            "send_time": fmean(sent for sent, _ in trials) * tick_s,
            "delivery": len(trials) / packets,
        }
        for auth, ae in sender.records(SEALING, "II"):
            mac_s, both_s = auth * tick_s / SEALS, ae * tick_s / SEALS
            figures["mac_time"] = mac_s
            if recording.levels["security"] == "ae":
                figures |= {"encryption_time": both_s - mac_s, "sealing_time": both_s}
        return figures

    def steps(self, recording: Recording) -> dict[str, float]:
        return {"delivery": 1 / int(recording.levels["packets"])}


SCENARIO = Echo()
