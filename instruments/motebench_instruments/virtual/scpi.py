"""What every SCPI twin does: settings, the error queue, link time and faults of the link."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, ClassVar, NamedTuple

from numpy.typing import NDArray

from motebench_instruments.virtual.parser import ScpiError, Setting, command, parse, spellings
from motebench_instruments.virtual.probe import Probe

_ERROR_QUEUE_LENGTH = 20
_LONGEST_MESSAGE = 65_536


class Hangup(Exception):
    """The twin drops the connection."""


class Silence(Exception):
    """The twin sends no reply to this message."""


class LinkSpeed(NamedTuple):
    message_s: float
    bytes_per_s: float


LAN = LinkSpeed(0.3e-3, 4e6)
GPIB = LinkSpeed(1e-3, 100e3)


class _Handler(NamedTuple):
    call: Callable[..., str | bytes | None]
    fewest: int
    most: float


def definite_block(payload: bytes, digits: int = 0) -> bytes:
    length = str(len(payload)).zfill(digits)
    return f"#{len(length)}{length}".encode() + payload


class ScpiTwin:
    """`self["TRIG:SOUR"]` is a setting's value, under its shortest header."""

    identity: str
    settings: ClassVar[Mapping[str, Setting]]
    speed = LAN
    no_error = '+0,"No error"'
    takes_compound_messages = True
    has_rs232 = False

    def __init__(self, probe: Probe, options: Mapping[str, Any]) -> None:
        self.probe, self.clock, self.options = probe, probe.clock, options
        self.rs232 = self.has_rs232 and options.get("link") == "rs232"
        if self.rs232:  # a start bit, eight bits and two stop bits
            self.speed = LinkSpeed(2e-3, options["baud"] / 11)
        self.remote = not self.rs232
        self.errors: list[ScpiError] = []
        self.deadline = 0.0
        self._received = self._unsent = b""
        self._terminator = self._next_terminator = b"\r\n" if self.rs232 else b"\n"
        self._is_late = False
        self.reset()

    def __getitem__(self, header: str) -> Any:
        return self.values[header]

    @command("*RST")
    def reset(self) -> None:
        self.values = dict(self._defaults())

    def changed(self, header: str) -> None:
        """Called after a setting is set, for its effects on others."""

    def device_clear(self) -> None:
        self._received = b""

    def connected(self) -> None:
        """A reply that is already on its way outlives the connection, as on a serial line."""
        self._received = b""
        if not self.rs232:
            self.device_clear()

    def receive(self, data: bytes, patience_s: float) -> bytes:
        """Take bytes from the link, and return what is sent back within `patience_s`."""
        if self.rs232 and b"\x03" in data:
            self.device_clear()
            data = data.rpartition(b"\x03")[2]
        *messages, rest = (self._received + data).split(b"\n")
        self._received = rest[:_LONGEST_MESSAGE]
        return b"".join(self._answer(message, patience_s) for message in messages)

    def _answer(self, message: bytes, patience_s: float) -> bytes:
        self.deadline = self.clock.now() + patience_s
        self.clock.sleep(self.speed.message_s + (len(message) + 1) / self.speed.bytes_per_s)
        self._next_terminator, self._is_late = self._terminator, False
        replies = self._execute(message.decode("latin-1"))
        reply = b";".join(replies) + self._next_terminator if replies else b""
        if reply:
            self.clock.sleep(len(reply) / self.speed.bytes_per_s)
        if self._is_late or self.clock.now() > self.deadline:
            self._unsent += reply
            return b""
        reply, self._unsent = self._unsent + reply, b""
        return reply

    def _execute(self, message: str) -> list[bytes]:
        replies, units = [], parse(message)
        try:
            for header, parameters in units if self.takes_compound_messages else units[:1]:
                reply = self.handle(header, parameters)
                if reply is not None:
                    replies.append(reply.encode() if isinstance(reply, str) else reply)
        except ScpiError as error:
            self.queue_error(error)
        except Silence:
            return []
        return replies

    def handle(self, header: str, parameters: tuple[str, ...]) -> str | bytes | None:
        handler = self._handlers().get(header)
        if handler is None:
            raise ScpiError(-113, "Undefined header")
        if len(parameters) < handler.fewest:
            raise ScpiError(-109, "Missing parameter")
        if len(parameters) > handler.most:
            raise ScpiError(-108, "Parameter not allowed")
        return handler.call(self, *parameters)

    def queue_error(self, error: ScpiError) -> None:
        if len(self.errors) < _ERROR_QUEUE_LENGTH:
            self.errors.append(error)
        else:
            self.errors[-1] = ScpiError(-350, "Queue overflow")

    @classmethod
    @cache
    def _defaults(cls) -> dict[str, Any]:
        return {next(spellings(name)): setting.default for name, setting in cls.settings.items()}

    @classmethod
    @cache
    def _handlers(cls) -> dict[str, _Handler]:
        handlers: dict[str, _Handler] = {}
        for pattern, setting in cls.settings.items():
            set_value, show_value = _accessors(next(spellings(pattern)), setting)
            handlers |= dict.fromkeys(spellings(pattern), set_value)
            handlers |= dict.fromkeys(spellings(pattern + "?"), show_value)
        for ancestor in reversed(cls.__mro__):
            for name, method in vars(ancestor).items():
                for pattern in getattr(method, "patterns", ()):
                    handlers |= dict.fromkeys(spellings(pattern), _handler(getattr(cls, name)))
        return handlers

    @command("*IDN?")
    def _identify(self) -> str:
        return self.identity

    @command("*CLS")
    def _clear_status(self) -> None:
        self.errors.clear()

    @command("*ESE?")
    def _event_enable(self) -> str:
        return "0"

    @command("*OPC?")
    def operation_complete(self) -> str:
        return "1"

    @command("SYSTem:ERRor[:NEXT]?")
    def next_error(self) -> str:
        if not self.errors:
            return self.no_error
        error = self.errors.pop(0)
        return f'{error.code:+d},"{error.text}"'

    @command("SYSTem:REMote")
    def _go_remote(self) -> None:
        self._require_rs232()
        self.remote = True

    @command("SYSTem:LOCal")
    def _go_local(self) -> None:
        self._require_rs232()
        self.remote = False

    def _require_rs232(self) -> None:
        if not self.rs232:
            raise ScpiError(514, "Command allowed only with RS-232")

    def require_remote(self) -> None:
        if not self.remote:
            raise ScpiError(550, "Command not allowed in local")


class MeterTwin(ScpiTwin):
    default_shunt_ohm: float | None = None
    default_options: ClassVar[Mapping[str, Any]] = {}
    faults = frozenset(
        {"overload", "no_trigger", "stuck_marker", "short_record", "timeout", "late_reply"}
        | {"stale_reply", "dropped_connection", "cut_reply", "missing_terminator"}
        | {"garbled_reply", "queued_error", "power_cycle"}
    )

    @property
    def burden_ohm(self) -> float:
        return self.probe.shunt_ohm or 0.0

    def reset(self) -> None:
        super().reset()
        self.probe.disarm()

    def start_record(self) -> None:
        self.probe.begin_record()
        if self.probe.strikes("power_cycle"):
            self.reset()
        if self.probe.strikes("queued_error"):
            self.queue_error(ScpiError(-310, "System error"))

    def shortened(self, samples: NDArray[Any]) -> NDArray[Any]:
        return samples[: len(samples) // 2] if self.probe.strikes("short_record") else samples

    def spoiled(self, record: bytes) -> bytes:
        """The reply that carries a record, after any fault of the link."""
        if self.probe.strikes("timeout"):
            raise Silence
        if self.probe.strikes("dropped_connection"):
            raise Hangup
        self._is_late = self.probe.strikes("late_reply")
        if self.probe.strikes("stale_reply"):
            self._unsent += b"1" + self._terminator
        if self.probe.strikes("garbled_reply"):
            return b"\xff?" + record[2:]
        if self.probe.has("cut_reply") or self.probe.strikes("missing_terminator"):
            self._next_terminator = b""
        return record[: len(record) // 2] if self.probe.strikes("cut_reply") else record


def _handler(method: Callable[..., Any]) -> _Handler:
    parameters = list(inspect.signature(method).parameters.values())[1:]
    named = [each for each in parameters if each.kind != each.VAR_POSITIONAL]
    fewest = sum(each.default is each.empty for each in named)
    return _Handler(method, fewest, len(named) if named == parameters else float("inf"))


def _accessors(header: str, setting: Setting) -> tuple[_Handler, _Handler]:
    def set_value(twin: ScpiTwin, text: str) -> None:
        twin.values[header] = setting.read(text)
        twin.changed(header)

    def show_value(twin: ScpiTwin, limit: str = "") -> str:
        return setting.show(setting.read(limit) if limit else twin.values[header])

    return _Handler(set_value, 1, 1), _Handler(show_value, 0, 1)
