"""SCPI's grammar (SCPI-99 volume 1, IEEE 488.2): headers, compound messages and parameters."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol, TypeVar

Handler = TypeVar("Handler", bound=Callable[..., Any])

_UNIT = re.compile(r"""(?:[^;"']|"[^"]*"|'[^']*')+""")
_PARAMETER = re.compile(r"""(?:[^,"']|"[^"]*"|'[^']*')+""")
_NODE = re.compile(r"(\[?):?([*\w]+)")
_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(E[+-]?\d+)?", re.IGNORECASE)


class ScpiError(Exception):
    def __init__(self, code: int, text: str) -> None:
        super().__init__(code, text)
        self.code, self.text = code, text


def command(pattern: str) -> Callable[[Handler], Handler]:
    """Marks a method as the handler of a header, written as manuals do: `INITiate[:IMMediate]`."""

    def mark(handler: Handler) -> Handler:
        handler.__dict__.setdefault("patterns", []).append(pattern)
        return handler

    return mark


def short_form(mnemonic: str) -> str:
    return "".join(letter for letter in mnemonic if not letter.islower())


def spellings(pattern: str) -> Iterator[str]:
    """Every header that matches the pattern. The first is the shortest."""
    nodes = [
        dict.fromkeys([*([""] if optional else []), short_form(name), name.upper()])
        for optional, name in _NODE.findall(pattern)
    ]
    for chosen in itertools.product(*nodes):
        yield ":".join(filter(None, chosen)) + "?" * pattern.endswith("?")


@lru_cache(maxsize=1024)
def parse(message: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Full headers with their parameters. A header with no colon continues the last one's path."""
    units, path = [], ""
    for unit in filter(str.strip, _UNIT.findall(message)):
        header, *rest = unit.split(None, 1)
        header = header.upper()
        if not header.startswith("*"):
            header = header[1:] if header.startswith(":") else path + header
            path = header[: header.rfind(":") + 1]
        units.append((header, tuple(part.strip() for part in _PARAMETER.findall("".join(rest)))))
    return tuple(units)


def decimal(text: str) -> float:
    if not _DECIMAL.fullmatch(text):
        raise ScpiError(-104, "Data type error")
    return float(text)


class Setting(Protocol):
    @property
    def default(self) -> Any: ...

    def read(self, text: str) -> Any: ...

    def show(self, value: Any) -> str: ...


@dataclass(frozen=True)
class Number:
    """With `rungs`, a value is raised to the next of them, as ranges are."""

    default: float
    low: float
    high: float
    rungs: Sequence[float] = ()

    def read(self, text: str) -> float:
        named = {"MIN": self.low, "MAX": self.high, "DEF": self.default}
        value = named[text[:3].upper()] if text[:3].upper() in named else decimal(text)
        if not self.low <= value <= self.high:
            raise ScpiError(-222, "Data out of range")
        return next((rung for rung in self.rungs if rung >= value * (1 - 1e-9)), value)

    def show(self, value: float) -> str:
        return f"{value:+.8E}"


class Count(Number):
    def read(self, text: str) -> int:
        return round(super().read(text))

    def show(self, value: float) -> str:
        return f"{value:+.0f}"


@dataclass(frozen=True)
class Switch:
    default: bool

    def read(self, text: str) -> bool:
        if text.upper() in ("ON", "OFF"):
            return text.upper() == "ON"
        return abs(decimal(text)) >= 0.5

    def show(self, value: bool) -> str:
        return f"{value:d}"


class Choice:
    """The first choice is the default. Values are kept in their short form."""

    def __init__(self, *choices: str, quoted: bool = False) -> None:
        self._quote = '"' * quoted
        self._values = {
            spelling: next(spellings(choice))
            for choice in choices
            for spelling in spellings(choice)
        }
        self.default = next(spellings(choices[0]))

    def read(self, text: str) -> str:
        word = text.strip("\"'").upper()
        if word not in self._values or bool(self._quote) != (word != text.upper()):
            raise ScpiError(-224, "Illegal parameter value")
        return self._values[word]

    def show(self, value: str) -> str:
        return f"{self._quote}{value}{self._quote}"
