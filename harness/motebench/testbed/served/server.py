"""Twins on loopback ports and emulated motes behind pseudo-terminals, for other processes."""

import json
import socket
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from select import select
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from motebench.boards import load_board
from motebench.errors import MotebenchError, unknown
from motebench.testbed.plausibility import LEAST_ACTIVE_A
from motebench.testbed.served.breaks import BREAKS
from motebench.testbed.served.circuit import Circuit
from motebench.testbed.served.client import LOOPBACK
from motebench.testbed.served.ports import PORTS
from motebench.testbed.spec import MANUAL_SUPPLY
from motebench_instruments.virtual import VirtualRack

LARGEST_SHUNT_OHM = 470
IDLE_TICK_S = 0.02
LONGEST_SLEEP_S = 3600.0
LONGEST_REQUEST = 65_536
LJM_FUNCTIONS = frozenset(
    {"openS", "close", "getHandleInfo", "eWriteName", "eReadName", "eReadNames"}
    | {"eStreamStart", "eStreamRead", "eStreamStop"}
)


@dataclass(frozen=True)
class Layout:
    board: str = "mica2"
    meter: str = "infiniivision"
    nodes: int = 0  # beside the measured mote and its peer, with ids from 0
    battery: bool = False
    breaks: tuple[str, ...] = ()
    seed: int = 0


class ServedBench:
    """Time follows the wall clock, unless a harness is connected: then it moves when asked."""

    def __init__(self, layout: Layout, exits: ExitStack) -> None:
        for name in layout.breaks:
            if name not in BREAKS:
                raise MotebenchError(unknown("break", name, BREAKS))
        self._layout, self._board = layout, load_board(layout.board)
        folder = Path(exits.enter_context(TemporaryDirectory(prefix="motebench-serve-")))
        self.circuit = Circuit(self._board, folder, layout.seed, layout.battery, layout.breaks)
        exits.callback(self.circuit.close)
        self.ports = [
            exits.enter_context(
                closing(PORTS[layout.board](self.circuit, n, self._board.uart_baud))
            )
            for n in range(2 + layout.nodes)
        ]
        self.rack = exits.enter_context(
            VirtualRack(
                layout.meter, self.circuit, self, layout.seed, shunt_ohm=self._shunt(), ports={}
            )
        )
        self._listener = exits.enter_context(socket.create_server((LOOPBACK, 0)))
        self._clients: dict[socket.socket, bytes] = {}  # with any unfinished request
        exits.callback(self._drop_clients)
        self._stopping = False

    def now(self) -> float:
        return self.circuit.now()

    def sleep(self, seconds: float) -> None:
        if "short" in self.circuit.breaks:
            self.rack.inject("current_limit")
        self._exchange()
        self.circuit.sleep(seconds)
        self._exchange()

    def serve(self) -> None:
        """Until `stop`."""
        while not self._stopping:
            began_s = time.monotonic()
            with self.rack.lock:
                cables = [descriptor for port in self.ports for descriptor in port.inputs()]
            inputs: list[Any] = [self._listener, *self._clients, *cables]
            ready = select(inputs, [], [], IDLE_TICK_S)[0]
            with self.rack.lock:
                self._exchange()
                if not self._clients:
                    self.sleep(time.monotonic() - began_s)
            if self._listener in ready:
                self._clients[self._listener.accept()[0]] = b""
            for client in self._clients.keys() & ready:
                self._attend(client)

    def stop(self) -> None:
        self._stopping = True

    def tables(self) -> dict[str, Any]:
        """The testbed file."""
        rack, layout = self.rack, self._layout
        meter: dict[str, Any] = {"model": rack.meter.model, "address": rack.meter.address}
        if rack.meter.shunt_ohm:
            meter["shunt_ohm"] = rack.meter.shunt_ohm
        if "wrong-model" in layout.breaks:
            others = {"t7": "t4", "t4": "t7", "34465a": "dmm6500"}
            meter["model"] = others.get(rack.meter.model, "34465a")
        elif rack.meter.options:
            meter["options"] = dict(rack.meter.options)
        supply = {"model": rack.supply.model, "address": rack.supply.address}
        if layout.battery:
            supply = {"model": MANUAL_SUPPLY}
        roles: list[dict[str, Any]] = [{"role": "measured"}, {"role": "peer"}]
        roles += [{"role": "node", "id": number} for number in range(layout.nodes)]
        return {
            "kind": "lab",
            "served_port": self._listener.getsockname()[1],
            "meter": meter,
            "supply": supply | {"volts": self._board.supply_v},
            "trigger": {"model": rack.trigger.model, "address": rack.trigger.address},
            "motes": [
                {"board": layout.board, **role, **port.keys}
                for role, port in zip(roles, self.ports, strict=True)
            ],
        }

    def _shunt(self) -> float | None:
        if "large-shunt" not in self._layout.breaks:
            return None
        margin_v = self._board.supply_v - self._board.min_supply_v
        return min(round(margin_v / LEAST_ACTIVE_A[self._board.name]), LARGEST_SHUNT_OHM)

    def _drop_clients(self) -> None:
        for client in self._clients:
            client.close()

    def _exchange(self) -> None:
        for port in self.ports:
            port.exchange()

    def _attend(self, client: socket.socket) -> None:
        with suppress(OSError, ValueError, TypeError):  # whoever talks nonsense is dropped
            data = client.recv(LONGEST_REQUEST)
            *requests, self._clients[client] = (self._clients[client] + data).split(b"\n")
            for request in requests:
                number, name, *arguments = json.loads(request)
                self.rack.settle()
                with self.rack.lock:
                    reply = {"to": number, **self._answer(name, arguments)}
                client.sendall(json.dumps(reply, default=np.ndarray.tolist).encode() + b"\n")
            if data and len(self._clients[client]) < LONGEST_REQUEST:
                return
        del self._clients[client]
        client.close()

    def _answer(self, name: str, arguments: list[Any]) -> dict[str, Any]:
        match name, *arguments:
            case ["now"]:
                return {"result": self.now()}
            case ["sleep", int() | float() as seconds] if 0 <= seconds <= LONGEST_SLEEP_S:
                self.sleep(seconds)
                return {}
            case ["ljm", function, *rest] if function in LJM_FUNCTIONS:
                try:
                    return {"result": getattr(self.rack.ljm, function)(*rest)}
                except self.rack.ljm.LJMError as error:
                    return {"ljm_error": error.errorCode, "message": str(error)}
        return {"failure": f"it cannot do {name!r} with {arguments}"}


def as_toml(tables: dict[str, Any]) -> str:
    def keys(table: dict[str, Any], prefix: str = "") -> str:
        return "".join(
            keys(value, f"{key}.")
            if isinstance(value, dict)
            else f"{prefix}{key} = {json.dumps(value)}\n"
            for key, value in table.items()
        )

    text = ""
    for name, value in tables.items():
        if isinstance(value, dict):
            text += f"\n[{name}]\n{keys(value)}"
        elif isinstance(value, list):
            text += "".join(f"\n[[{name}]]\n{keys(table)}" for table in value)
        else:
            text += keys({name: value})
    return text
