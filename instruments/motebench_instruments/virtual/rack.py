"""A meter, a supply and a trigger line, all virtual and wired to one circuit."""

import threading
from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from types import MappingProxyType
from typing import Any, Self

from motebench_instruments.clock import Clock
from motebench_instruments.errors import InstrumentError
from motebench_instruments.interfaces import Connection
from motebench_instruments.options import read_options
from motebench_instruments.registry import METERS, SUPPLIES, TRIGGERS, Model, find_model
from motebench_instruments.virtual.probe import Probe, Wires
from motebench_instruments.virtual.scpi import ScpiTwin
from motebench_instruments.virtual.server import LockstepServer, Server, StandAloneServer

_SUPPLY = "e3631a"
_TRIGGER = "t7"


class VirtualRack:
    """Pass `meter`, `supply`, `trigger` and `ljm` to the registry's `open_` functions.

    `seed` fixes the gain, offset, time-base, shunt and supply errors. With `ports`, such as
    `{"meter": 5025, "supply": 0}`, the SCPI twins answer any VISA client from threads of their
    own; 0 takes a free port. Without it they answer only this package's drivers, in lockstep.
    """

    def __init__(
        self,
        meter: str,
        wires: Wires,
        clock: Clock,
        seed: int,
        systematic_errors: bool = True,
        shunt_ohm: float | None = None,
        shunt_tolerance: float = 0.001,
        options: Mapping[str, str | int | float | bool] = MappingProxyType({}),
        ports: Mapping[str, int] | None = None,
    ) -> None:
        model = find_model(METERS, "virtual meter", meter)
        self._ports = ports
        self._stand_alone: list[StandAloneServer] = []
        self.lock = threading.Lock()  # held while a stand-alone twin uses the wires or the clock
        self._probe = Probe(wires, clock, seed, systematic_errors)
        if shunt_ohm is None:
            shunt_ohm = model.twin().default_shunt_ohm
        if shunt_ohm is not None:
            self._probe.shunt_ohm = shunt_ohm * (1 + self._probe.error("shunt", shunt_tolerance))
        self.meter = Connection(meter, "", shunt_ohm, {**model.twin().default_options, **options})
        self.supply = Connection(_SUPPLY, "")
        self._meter = self._make_twin(model, self.meter)
        self._supply = self._make_twin(SUPPLIES[_SUPPLY], self.supply)
        self.faults: frozenset[str] = self._meter.faults | self._supply.faults
        self._wire_trigger()
        with ExitStack() as servers:
            self.meter = self._serve("meter", self._meter, self.meter, servers)
            self.supply = self._serve("supply", self._supply, self.supply, servers)
            self._servers = servers.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._servers.close()

    def settle(self) -> None:
        """Wait for the stand-alone twins' threads, before the clock is read or moved."""
        for server in self._stand_alone:
            server.settle()

    def reseed(self, seed: int) -> None:
        """Restart the noise and forget any record."""
        self._probe.reseed(seed)

    def inject(self, fault: str, spare: int = 0) -> None:
        """After `spare` good records, make one go wrong in a way that `FAULTS` describes."""
        if fault not in self.faults:
            raise InstrumentError(
                f"the virtual {self.meter.model} has no fault {fault!r}; "
                f"its faults are {', '.join(sorted(self.faults))}"
            )
        if fault in self._supply.faults:
            self._supply.in_current_limit = True
        else:
            self._probe.pending_faults.add(fault)
            self._probe.records_to_spare = spare

    @property
    def true_supply_v(self) -> float:
        return float(self._supply.output_v)

    @property
    def true_burden_ohm(self) -> float:
        return float(self._meter.burden_ohm)

    def _make_twin(self, model: Model, connection: Connection) -> Any:
        return model.twin()(self._probe, read_options(connection, model.driver().valid_options))

    def _wire_trigger(self) -> None:
        """A LabJack that is the meter drives the trigger too."""
        if self.meter.model.lower() in TRIGGERS:
            self.ljm, model = self._meter, self.meter.model
        else:
            self.ljm, model = self._make_twin(METERS[_TRIGGER], Connection(_TRIGGER, "")), _TRIGGER
        self.trigger = Connection(model, self.ljm.address)

    def _serve(self, role: str, twin: Any, connection: Connection, stack: ExitStack) -> Connection:
        if not isinstance(twin, ScpiTwin):
            return replace(connection, address=twin.address)
        server: Server
        if self._ports is None:
            server = LockstepServer(twin)
        else:
            server = StandAloneServer(twin, self._ports.get(role, 0), self.lock)
            self._stand_alone.append(server)
        return replace(connection, address=stack.enter_context(closing(server)).address)
