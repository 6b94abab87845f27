"""A served mote's cables: a pseudo-terminal for its UART, and the way to its loader."""

import os
import socket
import termios
import tty
from contextlib import suppress
from functools import partial

from motebench.testbed.served.circuit import Circuit
from motebench.testbed.served.client import LOOPBACK
from motebench.testbed.served.loaders import BootLoader, Mib510

_OUTPUT_SPEED = 5  # in the list from tcgetattr


class MotePort:
    """Bytes pass only while the terminal is set to the mote's baud rate."""

    def __init__(self, circuit: Circuit, mote: int, baud: int) -> None:
        self._circuit, self._mote, self._baud = circuit, mote, baud
        self._master, self._slave = os.openpty()  # held open, so that clients may come and go
        tty.setraw(self._slave)
        os.set_blocking(self._master, False)
        self.keys = {"port": os.ttyname(self._slave)}  # for the testbed file

    def inputs(self) -> list[int]:
        return [self._master]

    def exchange(self) -> None:
        """Moves what waits in either direction."""
        with suppress(BlockingIOError):
            while data := os.read(self._master, 65_536):
                self._receive(data)
        node = self._circuit.motes.get(self._mote)
        is_cut = self._mote == 0 and "uart" in self._circuit.breaks
        if node and (data := node.uart_read()) and self._is_at(self._baud) and not is_cut:
            self._send(data)

    def close(self) -> None:
        os.close(self._master)
        os.close(self._slave)

    @property
    def _loader_answers(self) -> bool:
        powered = self._mote > 0 or self._circuit.is_powered
        return powered and "programmer" not in self._circuit.breaks

    def _is_at(self, baud: int) -> bool:
        speed = termios.tcgetattr(self._slave)[_OUTPUT_SPEED]
        return bool(speed == getattr(termios, f"B{baud}"))

    def _receive(self, data: bytes) -> None:
        node = self._circuit.motes.get(self._mote)
        if node and self._is_at(self._baud):
            node.uart_write(data)

    def _send(self, data: bytes) -> None:
        with suppress(BlockingIOError):  # nobody reads, and a UART does not wait
            os.write(self._master, data)


class Mica2Port(MotePort):
    """As on a MIB510, the one port reaches the programmer at 115,200 baud."""

    def __init__(self, circuit: Circuit, mote: int, baud: int) -> None:
        super().__init__(circuit, mote, baud)
        self.loader = Mib510(partial(circuit.program, mote))
        self.keys["programmer"] = "mib510"

    def _receive(self, data: bytes) -> None:
        if not self._is_at(115_200):
            self.loader.begin()
            super()._receive(data)
        else:  # a MIB510 that cannot reach its mote says that it is out of step
            self._send(self.loader.receive(data) if self._loader_answers else b"\x15")


class TelosBPort(MotePort):
    """A pseudo-terminal has no DTR, RTS or parity, so the boot loader is behind a socket."""

    def __init__(self, circuit: Circuit, mote: int, baud: int) -> None:
        super().__init__(circuit, mote, baud)
        self.loader = BootLoader(partial(circuit.program, mote))
        self._listener = socket.create_server((LOOPBACK, 0))
        self._listener.setblocking(False)
        self._client: socket.socket | None = None
        address = f"socket://{LOOPBACK}:{self._listener.getsockname()[1]}"
        self.keys |= {"programmer": "bsl", "programmer_port": address}

    def inputs(self) -> list[int]:
        return [*super().inputs(), (self._client or self._listener).fileno()]

    def exchange(self) -> None:
        with suppress(BlockingIOError):
            if self._client is None:
                self._client = self._listener.accept()[0]
                self.loader.begin()
            self._answer(self._client)
        super().exchange()

    def close(self) -> None:
        if self._client:
            self._client.close()
        self._listener.close()
        super().close()

    def _answer(self, client: socket.socket) -> None:
        with suppress(ConnectionError):
            while data := client.recv(65_536, socket.MSG_DONTWAIT):
                if self._loader_answers:
                    client.sendall(self.loader.receive(data))
        client.close()
        self._client = None
        self.loader.finish()


PORTS = {"mica2": Mica2Port, "telosb": TelosBPort}
