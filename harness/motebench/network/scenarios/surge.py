"""Surge collects light readings at mote 0, at a fixed or an adaptive transmit power.

After Duncan and Malan, Harvard TR-06-04. firmware/mica2/network/surge/ is the motes' side.
"""

from __future__ import annotations

import struct
from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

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
from motebench.tasks.radio import PA_POW

if TYPE_CHECKING:
    from motebench.network.recording import MoteLog, Recording
    from motebench.network.topology import Layout

ROOT = 0
DEFAULT_DBM = 0
ADAPTIVE = ("adaptive", "floor")  # POWER_ADAPTIVE and POWER_WITH_FLOOR in surge.h
# The datasheet gives some settings for two powers. A step must change the setting.
STEPS_DBM = tuple(sorted({PA_POW[dbm]: dbm for dbm in sorted(PA_POW, reverse=True)}.values()))
READING_S, BEACON_S = 8.0, 20.5
PERIOD_SPREAD = 0.01
DRAIN_S = 2.0  # at the end, for the last counted readings to arrive
MOST_STATUSES = 180  # from one mote, however long the run
MAX_MOTES, MAX_STEPS = 200, 24  # of the firmware's tables
MAX_PROTOCOL_S = 43_200  # so that a mote makes fewer readings than it can count
STATUS, TOTALS, ARRIVALS = range(3)  # kinds of record
_FULL_QUALITY = 255
_NOBODY = 0xFFFF
_IVS = 65_536  # under one key


class Status(NamedTuple):
    time_s: float
    parent: int | None
    hops: int
    quality: float  # the share of the mote's packets that its parent says it gets
    power_dbm: int
    floor_dbm: int


@dataclass(frozen=True)
class Account:
    """What one mote did. The counts are those of the window after the warm-up."""

    readings: int
    delivered: int
    frames: int
    power_use_w: float  # the paper's measure: the output power of each frame, summed
    history: list[Status]


class Surge(Scenario):
    name = "network.surge"
    title = "Surge"
    application = "surge/SurgeAppC.nc"
    default_topology = {"grid": (3, 3), "spacing_m": 6}  # noqa: RUF012
    baseline = ("power", DEFAULT_DBM)
    paired = (
        Paired("delivery_added", "delivery"),
        Paired("output_power_change", "output_power", relative=True),
        Paired("power_use_change", "power_use", relative=True),
        Paired("radiated_energy_change", "radiated_energy", relative=True),
        Paired("supply_energy_change", "supply_energy", relative=True),
    )
    factors = (
        Factor("power", DEFAULT_DBM, (*ADAPTIVE, *STEPS_DBM)),
        Factor("seconds", 3600, range(30, 43_201)),
        Factor("pace", 1, range(1, 17)),  # divides every period of the protocols
        Factor("low", 67, range(101)),  # thresholds of link quality, in percent
        Factor("high", 78, range(101)),
        Factor("wait", 45, range(10_001)),  # packets before the first adjustment
        Factor("hold", 40, range(3601)),  # seconds after each
        Factor("drop", 25, range(1, 101)),  # the fall in quality that sets the floor, in points
        SECURITY,
        Factor("acks", "off", ACKS.allowed),
        *(factor for factor in STACK_FACTORS if factor.name != "power"),
    )

    def power_dbm(self, levels: Levels) -> int:
        """A weaker fixed level may cut motes off: that is a result, and no reason to refuse."""
        return max(_first_dbm(levels), DEFAULT_DBM)

    def script(self, levels: Levels, layout: Layout, random: Random) -> Script:
        _check(levels, layout.count)
        seconds, pace = int(levels["seconds"]), int(levels["pace"])
        warm_up_s = seconds / 3
        status_ticks = ticks(max(BEACON_S / pace, seconds / MOST_STATUSES))
        times = ticks(warm_up_s), ticks(seconds - warm_up_s - DRAIN_S), status_ticks
        common = struct.pack("<3I", *times) + _power_settings(levels)
        orders = {}
        for mote in range(layout.count):
            own = _timer(READING_S / pace, random) + _timer(BEACON_S / pace, random)
            orders[mote] = Order("base" if mote == ROOT else "sensor", own + common)
        facts = {
            "warm_up_s": warm_up_s,
            "status_s": status_ticks / ticks(1),
            "steps_dbm": STEPS_DBM,
        }
        return Script(seconds, orders, facts)

    def figures(self, recording: Recording) -> dict[str, float]:
        motes = accounts(recording).values()
        power_use_w = sum(mote.power_use_w for mote in motes)
        figures = {
            "delivery": sum(m.delivered for m in motes) / sum(m.readings for m in motes),
            "output_power": power_use_w / sum(mote.frames for mote in motes),
            "power_use": power_use_w,
        }
        if routed := [
            s for mote in motes for s in settled(recording, mote) if s.parent is not None
        ]:
            figures["link_quality"] = fmean(status.quality for status in routed)
            figures["route_hops"] = fmean(status.hops for status in routed)
        if recording.motes[ROOT].supply_j is not None:
            sensors = recording.with_role("sensor")
            figures["radiated_energy"] = fmean(mote.radiated_j or 0 for mote in sensors)
            figures["supply_energy"] = fmean(mote.supply_j or 0 for mote in sensors)
        return figures

    def steps(self, recording: Recording) -> dict[str, float]:
        return {"delivery": 1 / sum(mote.readings for mote in accounts(recording).values())}


def _check(levels: Levels, motes: int) -> None:
    protocol_s = int(levels["seconds"]) * int(levels["pace"])
    if not 2 <= motes <= MAX_MOTES:
        raise MotebenchError(f"Surge takes 2 to {MAX_MOTES} motes, not {motes}")
    if int(levels["low"]) > int(levels["high"]):
        raise MotebenchError(f"low ({levels['low']}%) is above high ({levels['high']}%)")
    if protocol_s > MAX_PROTOCOL_S:
        raise MotebenchError(f"seconds × pace is over the limit of {MAX_PROTOCOL_S:,}")
    if levels["security"] == "ae" and motes * protocol_s / READING_S > _IVS * (1 - PERIOD_SPREAD):
        raise MotebenchError(
            f"a mote that forwards for all {motes} would use up its {_IVS:,} IVs; shorten the run"
        )


def accounts(recording: Recording) -> dict[int, Account]:
    """By address. The base has no parent, never adapts, and is left out."""
    arrivals = dict(recording.motes[ROOT].records(ARRIVALS, "2H"))
    return {
        mote.address: _account(recording, mote, arrivals.get(mote.address, 0))
        for mote in recording.with_role("sensor")
    }


def settled(recording: Recording, account: Account) -> list[Status]:
    return [status for status in account.history if status.time_s > recording.facts["warm_up_s"]]


def _account(recording: Recording, mote: MoteLog, delivered: int) -> Account:
    steps_dbm, period_s = recording.facts["steps_dbm"], recording.facts["status_s"]
    readings, *frames = mote.records(TOTALS, f"H{MAX_STEPS}I")[0]
    history = [
        Status(
            n * period_s,
            None if parent == _NOBODY else parent,
            hops,
            quality / _FULL_QUALITY,
            steps_dbm[step],
            steps_dbm[floor],
        )
        for n, (parent, hops, quality, step, floor) in enumerate(mote.records(STATUS, "H4B"), 1)
    ]
    use_w = sum(count * watts(dbm) for count, dbm in zip(frames, steps_dbm, strict=False))
    return Account(readings, delivered, sum(frames), use_w, history)


def watts(dbm: float) -> float:
    return 1e-3 * 10 ** (dbm / 10)


def _first_dbm(levels: Levels) -> int:
    return DEFAULT_DBM if levels["power"] in ADAPTIVE else int(levels["power"])


def _timer(period_s: float, random: Random) -> bytes:
    """A delay and a period. Emulated crystals are exact, so without a spread of periods two
    motes that collide once would collide every time."""
    delay_s, error = random.uniform(0, period_s), random.uniform(-PERIOD_SPREAD, PERIOD_SPREAD)
    return struct.pack("<2I", ticks(delay_s), ticks(period_s * (1 + error)))


def _power_settings(levels: Levels) -> bytes:
    """power_settings in surge.h."""
    power = levels["power"]
    return struct.pack(
        f"<IH6B{MAX_STEPS}s",
        ticks(int(levels["hold"]) / int(levels["pace"])),
        levels["wait"],
        1 + ADAPTIVE.index(power) if power in ADAPTIVE else 0,
        *(round(int(levels[name]) * _FULL_QUALITY / 100) for name in ("low", "high", "drop")),
        STEPS_DBM.index(_first_dbm(levels)),
        len(STEPS_DBM),
        bytes(PA_POW[dbm] for dbm in STEPS_DBM),
    )


SCENARIO = Surge()
