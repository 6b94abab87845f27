"""What the runner may ask of a testbed, real or virtual."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from motebench.analysis.capture import Capture, Truth
from motebench.boards import Board
from motebench.errors import MotebenchError
from motebench.firmware import Image
from motebench.mote import Link, Mote
from motebench.storage.manifest import SIMULATOR, Source
from motebench.testbed.plausibility import check_headroom
from motebench.testbed.spec import MANUAL_SUPPLY, Testbed
from motebench_instruments.clock import Clock
from motebench_instruments.interfaces import Connection, Voltage, is_virtual
from motebench_instruments.registry import open_meter, open_supply, open_trigger

DISCHARGE_S = 0.05  # for the mote's capacitors, after the supply goes off


@dataclass(frozen=True)
class Wiring:
    meter: Connection
    supply: Connection
    trigger: Connection
    ljm: Any = None


def source_of(identities: Mapping[str, str]) -> Source:
    """One twin among the instruments makes a run emulated, whatever its testbed file says."""
    emulated = SIMULATOR in identities or any(map(is_virtual, identities.values()))
    return "emulated" if emulated else "measured"


class Bench(ABC):
    """Opens the instruments. Whatever goes on `exits` is undone by `close`, in reverse."""

    def __init__(self, testbed: Testbed, wiring: Wiring, clock: Clock, exits: ExitStack) -> None:
        self.testbed, self.clock, self._exits = testbed, clock, exits
        self.shunt_tolerance = testbed.meter.shunt_tolerance if wiring.meter.shunt_ohm else 0.0
        self.meter = open_meter(wiring.meter, clock, wiring.ljm)
        exits.callback(self.meter.close)
        self.trigger = open_trigger(wiring.trigger, clock, wiring.ljm)
        exits.callback(self.trigger.close)
        self._supply = None
        if testbed.supply.model != MANUAL_SUPPLY:
            self._supply = open_supply(wiring.supply, clock)
            exits.callback(self._supply.close)

    @abstractmethod
    def load(self, image: Image, board: Board, seed: int, with_peer: bool) -> None:
        """Begin a capture: put `image` on the measured mote, and on the peer if asked."""

    @abstractmethod
    def link(self, peer: bool = False) -> Link: ...

    def window_cycles(self, triggered: bool = True) -> int | None:
        """Active cycles in the last marker window, if this testbed can count them."""
        return None

    def truth(self, idle_start_s: float, idle_end_s: float) -> Truth | None:
        """The exact figures of the last marker window, if this testbed knows them."""
        return None

    def check(self, capture: Capture, board: Board) -> None:
        """Raises `WiringFault` for a capture that a soundly wired mote cannot have given."""
        check_headroom(capture.readings, capture.conditions.supply.volts, board)

    def identities(self) -> dict[str, str]:
        supply = self._supply.identity if self._supply else MANUAL_SUPPLY
        return {"meter": self.meter.identity, "supply": supply, "trigger": self.trigger.identity}

    def power_off(self) -> bool:
        """False if the supply cannot be switched."""
        if self._supply:
            self._supply.switch_off()
            self.clock.sleep(DISCHARGE_S)
        return self._supply is not None

    def power_on(self) -> None:
        if self._supply:
            self._supply.switch_on(self.testbed.supply.volts, self.testbed.supply.limit_a)

    def voltage(self) -> Voltage:
        spec = self.testbed.supply
        return self._supply.voltage() if self._supply else Voltage(spec.volts, spec.tolerance_v)

    def greet(self, image: Image, peer: bool = False) -> Mote:
        """The mote, once it has confirmed that it runs `image`."""
        mote = Mote(self.link(peer), self.clock)
        running = mote.hello().image_id
        if running != image.image_id:
            raise MotebenchError(
                f"the {'peer' if peer else 'measured'} mote runs image {running:08x}, "
                f"not {image.image_id:08x} ({image.path})"
            )
        return mote

    def close(self) -> None:
        self._exits.close()
