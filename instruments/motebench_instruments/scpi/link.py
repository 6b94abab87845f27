"""Messages to and from one instrument, over PyVISA."""

import re
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, Protocol

import pyvisa
from pyvisa import constants

from motebench_instruments.clock import Clock
from motebench_instruments.errors import BadRecord, InstrumentError, LinkLost
from motebench_instruments.options import Between, OneOf, Option

LINK_OPTIONS: dict[str, Option] = {
    "visa": OneOf("py", ("py", "ivi")),
    "timeout_s": Between(5.0, 0.01, 600),
}
SERIAL_OPTIONS: dict[str, Option] = {
    "link": OneOf(None, ("gpib", "rs232")),
    "baud": OneOf(9600, (300, 600, 1200, 2400, 4800, 9600)),
    "parity": OneOf("none", ("none", "even", "odd")),
}

_IDENTITY = re.compile(r"[A-Za-z][ -+\--~]*(,[ -+\--~]*){3,}")
_MOST_STALE_LINES = 100_000  # an unread waveform has a line feed in about every 256 bytes
_LARGEST_BLOCK = 100_000_000
_DEVICE_CLEAR = b"\x03"


class LocalPeer(Protocol):
    """A virtual instrument behind a loopback socket, which runs only when given a turn.

    Without a thread of its own, it cannot race with the caller for the shared clock.
    """

    bytes_sent: float
    bytes_in_whole_lines: float

    def accept(self) -> None: ...

    def take_turn(self, bytes_written: int, timeout_s: float) -> None: ...


LOCAL_PEERS: dict[str, LocalPeer] = {}


def is_rs232(address: str, options: Mapping[str, Any]) -> bool:
    """The option `link` is for an RS-232 port behind a network bridge."""
    return options.get("link") == "rs232" or address.upper().startswith("ASRL")


class Link:
    """Every failure closes the link, since a late reply would answer the next query."""

    def __init__(
        self, address: str, options: Mapping[str, Any], clock: Clock, title: str, models: str
    ) -> None:
        self.title = title
        self.rs232 = is_rs232(address, options)
        self._address = address
        self._options = options
        self._clock = clock
        self._models = re.compile(models, re.IGNORECASE)
        self._resource: Any = None
        try:
            self.reconnect()
        except BadRecord as error:
            raise InstrumentError(f"{error}; check its power, cable and address") from error

    def reconnect(self) -> None:
        self.close()
        try:
            self._open()
            self._synchronise()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        resource, self._resource = self._resource, None
        if resource is not None:
            with suppress(pyvisa.Error, OSError):
                resource.close()

    @property
    def is_open(self) -> bool:
        return self._resource is not None

    def write(self, message: str, extra_s: float = 0.0) -> None:
        """`extra_s` is how much longer than usual the reply, if any, may take."""
        if self._resource is None:
            self.reconnect()
        self._send(message.encode("ascii") + b"\n", extra_s)

    def query(self, message: str, extra_s: float = 0.0) -> str:
        self.write(message, extra_s)
        return self._read_line()

    def query_block(self, message: str, size: int | None = None) -> bytes:
        """An IEEE 488.2 block. `size` is the length of one whose header, `#0`, does not say."""
        self.write(message)
        header = self._read_bytes(2)
        if header[:1] != b"#" or not header[1:].isdigit():
            raise self._out_of_step(f"{header!r} where a block should begin")
        if header != b"#0":
            digits = self._read_bytes(int(header[1:]))
            size = int(digits) if digits.isdigit() else None
        if size is None or size > _LARGEST_BLOCK:
            raise self._out_of_step("a block with no usable length")
        payload = self._read_bytes(size)
        if self._read_line():
            raise self._out_of_step("more than the block's length")
        return payload

    def _open(self) -> None:
        self._peer = LOCAL_PEERS.get(self._address)
        try:
            manager = pyvisa.ResourceManager(f"@{self._options['visa']}")
            self._resource = manager.open_resource(self._address, read_termination="\n")
        except Exception as error:  # PyVISA-py raises plain Exception too
            raise LinkLost(f"cannot open the {self.title} at {self._address}: {error}") from error
        self._bytes_read = 0
        self._timeout_s = -1.0
        if self._peer:
            self._peer.accept()
        with self._lost_on_failure():
            if isinstance(self._resource, pyvisa.resources.SerialInstrument):
                self._set_up_serial_port()
            elif isinstance(self._resource, pyvisa.resources.TCPIPSocket):
                self._set_up_socket()
            else:
                self._resource.clear()
        if self.rs232:
            self._send(_DEVICE_CLEAR)
            self._clock.sleep(0.1)
            self.write("SYST:REM")

    def _set_up_serial_port(self) -> None:
        port, parity = self._resource, self._options.get("parity", "none")
        port.baud_rate = self._options.get("baud", 9600)
        port.data_bits = 8 if parity == "none" else 7
        port.parity = constants.Parity[parity]
        port.stop_bits = constants.StopBits.two
        port.flow_control = constants.ControlFlow.dtr_dsr

    def _set_up_socket(self) -> None:
        """Nagle's algorithm delays a second write by 40 ms; PyVISA-py cannot set its attribute."""
        if self._options["visa"] == "py":
            session = self._resource.visalib.sessions[self._resource.session]
            session.interface.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            session.max_recv_size = 1 << 18

    def _synchronise(self) -> None:
        """Skip replies left by an earlier query or program. One of them may be an identity."""
        self.identity = self._skip_until("*IDN?", _IDENTITY)
        if not self._models.search(self.identity):
            raise InstrumentError(
                f"the instrument at {self._address} is {self.identity!r}, "
                f"where the {self.title} was expected"
            )
        self.write("*CLS")
        self._skip_until("*ESE?", re.compile(r"(\*ESE )?\+?\d{1,3}"))

    def _skip_until(self, query: str, reply: re.Pattern[str]) -> str:
        self.write(query)
        for _ in range(_MOST_STALE_LINES):
            if reply.fullmatch(line := self._read_line()):
                return line
        raise self._out_of_step(f"no answer to {query} among its replies")

    def _send(self, data: bytes, extra_s: float = 0.0) -> None:
        self._sent, self._sent_at = data, self._clock.now()
        with self._lost_on_failure():
            self._set_timeout(self._options["timeout_s"] + extra_s)
            self._resource.write_raw(data)
            if self._peer:
                self._peer.take_turn(len(data), self._timeout_s)

    def _read_line(self) -> str:
        with self._lost_on_failure():
            if self._peer and self._peer.bytes_in_whole_lines <= self._bytes_read:
                self._let_time_run_out()
            line: bytes = self._resource.read_raw()
        self._bytes_read += len(line)
        return line.decode("latin-1").strip()

    def _read_bytes(self, count: int) -> bytes:
        ends_at_line_feed = constants.ResourceAttribute.termchar_enabled
        with self._lost_on_failure():
            if self._peer and self._peer.bytes_sent < self._bytes_read + count:
                self._let_time_run_out()
            self._resource.set_visa_attribute(ends_at_line_feed, False)
            data: bytes = self._resource.read_bytes(count, chunk_size=1 << 18)
            self._resource.set_visa_attribute(ends_at_line_feed, True)
        self._bytes_read += count
        return data

    def _let_time_run_out(self) -> None:
        """A local peer has had its turn, so the time-out can pass on the clock alone."""
        self._clock.sleep(max(0.0, self._sent_at + self._timeout_s - self._clock.now()))
        self._set_timeout(0.001)

    def _set_timeout(self, seconds: float) -> None:
        if seconds != self._timeout_s:
            self._timeout_s = seconds
            self._resource.timeout = seconds * 1000

    @contextmanager
    def _lost_on_failure(self) -> Iterator[None]:
        try:
            yield
        except (pyvisa.Error, OSError) as error:
            self.close()
            raise LinkLost(
                f"the {self.title} at {self._address} does not answer ({error})"
            ) from error
        except BaseException:
            self.close()
            raise

    def _out_of_step(self, what: str) -> BadRecord:
        self.close()
        return BadRecord(f"the {self.title} answered {self._sent.decode().strip()} with {what}")
