"""A counter that is broadcast four times a second: the least program that uses the radio."""

from __future__ import annotations

from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING

from motebench.errors import CaptureFault, MotebenchError
from motebench.network.scenario import (
    FOLDER,
    SECURITY,
    STACK_FACTORS,
    Order,
    Paired,
    Scenario,
    Script,
)
from motebench.tasks import tinysec
from motebench.tasks.model import Code, Factor, Levels

if TYPE_CHECKING:
    from motebench.network.recording import Recording
    from motebench.network.topology import Layout

HEARD = 0  # the kind of record


class Counter(Scenario):
    name = "network.counter"
    title = "Memory of a broadcast counter"
    application = "counter/CounterAppC.nc"
    default_topology = {"grid": (1, 2)}  # noqa: RUF012
    paired = (
        Paired("rom", "image_rom"),
        Paired("ram", "image_ram"),
        Paired("stack", "stack_depth"),
    )
    factors = (SECURITY, Factor("seconds", 5, range(1, 3601)), *STACK_FACTORS)

    def code(self, levels: Levels) -> Code:
        """Without security, the image has no cipher, mode or key."""
        code = super().code(levels)
        if levels["security"] != "none":
            return code
        scheme = tinysec.tinysec_code(levels["scheme"], levels["variant"], "avr").sources
        kept = [path for path in code.sources if path not in scheme or path.name == "tinysec.c"]
        return replace(
            code,
            name=f"{self.name}-plain",
            sources=(*kept, FOLDER / "counter" / "no_cipher.c"),
            defines=(*code.defines, ("TINYSEC_KEY_SLOTS", "0")),
        )

    def script(self, levels: Levels, layout: Layout, random: Random) -> Script:
        if layout.count < 2 or not layout.in_range(0, 1):
            raise MotebenchError("motes 0 and 1 must be in range of each other")
        return Script(int(levels["seconds"]), {0: Order("counter"), 1: Order("listener")})

    def figures(self, recording: Recording) -> dict[str, float]:
        (counter,), (listener,) = recording.with_role("counter"), recording.with_role("listener")
        if listener.records(HEARD, "H") == [(0,)]:
            raise CaptureFault("no broadcast arrived")
        return {
            "stack_depth": counter.reply.stack_bytes,
            "image_rom": recording.rom_bytes,
            "image_ram": recording.ram_bytes,
        }


SCENARIO = Counter()
