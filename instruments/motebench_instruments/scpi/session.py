"""Settings that are read back, the error queue, and replies that are numbers."""

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from motebench_instruments.errors import BadRecord, InstrumentError
from motebench_instruments.scpi.link import Link

Value = str | int | float  # a word, a count that must be kept exactly, or an amount

_LONGEST_ERROR_QUEUE = 100
_COERCION = 0.02  # an amount may come back rounded by this much; drivers use what comes back


class Session:
    def __init__(self, link: Link, compound: bool = True) -> None:
        """`compound` says that the instrument takes several commands in one message."""
        self.link = link
        self._compound = compound
        self._wanted: dict[str, Value] = {}
        self._replies: dict[str, str] = {}

    def reset(self) -> None:
        self._wanted.clear()
        self._replies.clear()
        self.link.write("*RST")
        self.link.query("*OPC?", extra_s=10)
        self.errors()

    def send(self, *commands: str) -> None:
        """Return once the instrument has taken the commands; raise if it refused any."""
        for message in self._messages(commands):
            self.link.write(message)
            # Asking after each message also keeps a serial input buffer from overrunning.
            if errors := self.errors():
                raise InstrumentError(
                    f"the {self.link.title} refused {message} with {'; '.join(errors)}"
                )

    def holds(self, group: Mapping[str, Value]) -> bool:
        return all(self._wanted.get(header) == value for header, value in group.items())

    def apply(self, group: Mapping[str, Value], coerced: Collection[str] = ()) -> None:
        """Set and read back settings that depend on each other, unless all are in force.

        The instrument may choose its own value for the headers in `coerced`.
        """
        if self.holds(group):
            return
        self.send(*(f"{header} {_spell(value)}" for header, value in group.items()))
        for (header, value), reply in zip(group.items(), self.ask(list(group)), strict=True):
            if header not in coerced and not _agrees(value, reply):
                raise InstrumentError(
                    f"the {self.link.title} was sent {header} {_spell(value)}, but has {reply!r}"
                )
            self._wanted[header], self._replies[header] = value, reply

    def forget(self, headers: Collection[str]) -> None:
        for header in headers:
            self._wanted.pop(header, None)
            self._replies.pop(header, None)

    def held(self, header: str) -> float:
        """A positive amount, as it was read back."""
        amount = self.parse(self._replies[header])
        if amount <= 0:
            raise InstrumentError(f"the {self.link.title} has {header} {amount:g}")
        return amount

    def snapshot(self) -> dict[str, str]:
        return dict(self._replies)

    def check_no_errors(self) -> None:
        if errors := self.errors():
            raise BadRecord(f"the {self.link.title} reported {'; '.join(errors)}")

    def check_undisturbed(self) -> None:
        """Catches a power cut, a hand on the front panel, and errors during a record."""
        self.check_no_errors()
        replies = self.ask(list(self._replies))
        for (header, was), now in zip(self._replies.items(), replies, strict=True):
            if now != was:
                raise BadRecord(f"the {self.link.title}'s {header} changed from {was} to {now}")

    def ask(self, headers: Sequence[str]) -> list[str]:
        messages = self._messages([f"{header}?" for header in headers])
        replies = [part for message in messages for part in self.link.query(message).split(";")]
        if len(replies) != len(headers):
            raise self.unreadable(";".join(replies))
        return replies

    def errors(self) -> list[str]:
        """Drain the error queue."""
        errors: list[str] = []
        while len(errors) < _LONGEST_ERROR_QUEUE:
            entry = self.link.query("SYST:ERR?")
            code, comma, _ = entry.partition(",")
            if not comma:
                raise self.unreadable(entry)
            if self.parse(code) == 0:
                break
            errors.append(entry)
        return errors

    def number(self, query: str) -> float:
        return self.parse(self.link.query(query))

    def integer(self, query: str) -> int:
        return round(self.number(query))

    def parse(self, reply: str) -> float:
        """Refuses SCPI's stand-ins for infinity and not-a-number too."""
        with suppress(ValueError):
            if abs(number := float(reply)) < 9e37:
                return number
        raise self.unreadable(reply)

    def array(self, payload: bytes, dtype: str, count: int) -> NDArray[np.generic]:
        if count < 1 or len(payload) != count * np.dtype(dtype).itemsize:
            raise BadRecord(f"the {self.link.title} sent {len(payload)} bytes for {count} samples")
        return np.frombuffer(payload, dtype)

    def unreadable(self, reply: str) -> BadRecord:
        return BadRecord(f"the {self.link.title} sent a reply that makes no sense: {reply[:80]!r}")

    def close(self, *commands: str) -> None:
        """Send the commands if the instrument can still be reached, and hand its panel back."""
        with suppress(InstrumentError):
            self.send(*commands)
        if self.link.is_open and self.link.rs232:
            with suppress(InstrumentError):
                self.link.write("SYST:LOC")
        self.link.close()

    def _messages(self, commands: Sequence[str]) -> list[str]:
        if commands and self._compound and not self.link.rs232:
            return [":" + ";:".join(commands)]
        return [f":{command}" for command in commands]


def _spell(value: Value) -> str:
    return f"{value:.9G}" if isinstance(value, float) else str(value)


def _agrees(value: Value, reply: str) -> bool:
    if isinstance(value, str):
        return reply.strip('"').upper().startswith(value.strip('"').upper())
    try:
        number = float({"ON": "1", "OFF": "0"}.get(reply, reply))
    except ValueError:
        return False
    return math.isclose(number, value, rel_tol=_COERCION if isinstance(value, float) else 0)
