"""What a scenario is: a nesC application, the orders for its motes, and the figures in its logs.

firmware/mica2/network/ScenarioP.nc is the mote's side. This module is light to import.
"""

from __future__ import annotations

import struct
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from motebench.paths import FIRMWARE
from motebench.tasks import radio, tinysec
from motebench.tasks.model import Call, Code, Factor, Level, Levels, Task

if TYPE_CHECKING:
    from motebench.network.recording import Recording
    from motebench.network.topology import Layout, Topology

FOLDER = FIRMWARE / "mica2" / "network"
TARGET = "mica2-tinysec"
TASK_ID = 0x30
TIMER_HZ = 1024
BYTE_TIME_S = 8 / 19_200
SETTLE_S = 1.25  # of silence, in which the MAC learns the noise floor
_EXCHANGE_BYTES = 2 + tinysec.MAX_FRAME + 80  # sync, frame, back-off, turning round and the ack

SECURITY = Factor("security", "none", radio.SECURITY)
ACKS = Factor("acks", "on", ("on", "off"))
STACK_FACTORS = (
    Factor("preamble", 28, range(6, 1001)),
    Factor("power", 0, range(min(radio.PA_POW), max(radio.PA_POW) + 1)),
    Factor("scheme", tinysec.DEFAULT_SCHEME, tuple(tinysec.schemes())),
    Factor("variant", "c", ("c", "asm")),
)


@dataclass(frozen=True)
class Order:
    role: str
    settings: bytes = b""  # what the application gets in `Scenario.configure`


@dataclass(frozen=True)
class Script:
    """One replicate. Motes without an order keep their radios off."""

    duration_s: float
    orders: Mapping[int, Order]
    facts: Mapping[str, Any] = field(default_factory=dict)  # JSON, stored for `figures`


@dataclass(frozen=True)
class Paired:
    """`name` is `metric` less the baseline's, seed by seed; if `relative`, as a share of it."""

    name: str
    metric: str
    relative: bool = False


class Scenario(Task):
    """Points that differ only in the factor of `baseline` run with the same seeds."""

    target = TARGET
    application: ClassVar[str]  # the top-level component, under FOLDER
    default_topology: ClassVar[Mapping[str, Any]]
    baseline: ClassVar[tuple[str, Level]] = ("security", "none")
    paired: ClassVar[tuple[Paired, ...]] = ()

    def script(self, levels: Levels, layout: Layout, random: Random) -> Script:
        """Raises `MotebenchError` if the levels do not suit the layout, whatever `random` is."""
        raise NotImplementedError

    def figures(self, recording: Recording) -> dict[str, float]:
        """By metric, the main one first. Raises `CaptureFault` if the logs give no figure."""
        raise NotImplementedError

    def steps(self, recording: Recording) -> dict[str, float]:
        """For each metric that counts packets, how much one packet changes it."""
        return {}

    def power_dbm(self, levels: Levels) -> int:
        """At which the motes start, and the topology must be connected."""
        return int(levels["power"])

    def layout(self, levels: Levels, topology: Topology | None) -> Layout:
        from motebench.network.topology import Topology, layout_of

        chosen = topology or Topology.model_validate(dict(self.default_topology))
        return layout_of(chosen, self.power_dbm(levels))

    def security(self, levels: Levels) -> tuple[str, str]:
        return radio.stack_security(levels)

    def code(self, levels: Levels) -> Code:
        from motebench.firmware import TARGETS
        from motebench.firmware.target import benchmark

        stack = radio.tinysec_stack(levels["scheme"], levels["variant"])
        host, top = benchmark(TARGETS[TARGET]), FOLDER / self.application
        return replace(
            stack,
            name=f"{self.name}-{stack.name}",
            sources=(*stack.sources, *host.sources),
            include_folders=(top.parent, FOLDER, *host.include_folders, *stack.include_folders),
            application=top,
        )

    def calls(self, levels: Levels, script: Script, random: Random) -> dict[int, Call]:
        key = random.randbytes(tinysec.key_bytes(levels["scheme"]))
        timing = ticks(SETTLE_S), ticks(script.duration_s), levels.get("acks", "on") == "on"
        common = radio.Settings(
            preamble=int(levels["preamble"]),
            security=radio.SECURITY.index(self.link_security(levels)),
            power=radio.PA_POW[self.power_dbm(levels)],
        )
        calls = {}
        for mote, order in script.orders.items():
            call = replace(common, address=mote).call(TASK_ID, struct.pack("<IIB", *timing), key)
            calls[mote] = replace(call, fields=(*call.fields, order.settings))
        return calls

    def link_security(self, levels: Levels) -> str:
        return str(levels["security"])


def ticks(seconds: float) -> int:
    """Of the motes' timers."""
    return round(seconds * TIMER_HZ)


def exchange_ticks(levels: Levels) -> int:
    """Ample for one frame and its ack on a quiet channel, and the same in every security mode."""
    return ticks((int(levels["preamble"]) + _EXCHANGE_BYTES) * BYTE_TIME_S)
