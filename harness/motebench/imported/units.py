"""Units as instruments and people spell them."""

import math
import re
import unicodedata
from dataclasses import dataclass

from motebench.errors import MotebenchError

_SPELLINGS = {
    "A": "a|amps?|amperes?",
    "V": "v|volts?",
    "s": "s|secs?|seconds?",
    "N": "newtons?",
    "ohm": "ω|ohms?",
}
# Headers come in any letter case, and nothing on a mote's bench is in mega-anything.
_PREFIXES = {
    **{"": 1.0, "k": 1e3, "m": 1e-3, "u": 1e-6, "μ": 1e-6, "n": 1e-9, "p": 1e-12},
    **{"kilo": 1e3, "milli": 1e-3, "micro": 1e-6, "nano": 1e-9, "pico": 1e-12},
}
_BRACKETED = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]")
_SUFFIXED = re.compile(
    rf"(.+?)\s*(?: in |[_/ ])\s*((?:{'|'.join(_PREFIXES)})[_ -]?[a-zω]+)|(ch\d)([va])",
    re.IGNORECASE,
)
NUMBER = r"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?"


@dataclass(frozen=True)
class Unit:
    symbol: str
    factor: float = 1.0


SECOND = Unit("s")


def parse_unit(text: str) -> Unit | None:
    """`mV`, `(ms)`, `Amp DC` and the like; None for anything else."""
    word = " ".join(text.casefold().strip("()[] ").split())
    for symbol, spellings in _SPELLINGS.items():
        if match := re.fullmatch(f"({'|'.join(_PREFIXES)})[_ -]?(?:{spellings})(?: ?dc)?", word):
            return Unit(symbol, _PREFIXES[match[1]])
    return None


def split_label(label: str) -> tuple[str, Unit | None]:
    """The name and the unit in a heading such as `Current(uA)` or `time_s`."""
    label = unicodedata.normalize("NFKC", label)
    if (match := _BRACKETED.fullmatch(label)) and (unit := parse_unit(match[2])):
        return match[1], unit
    if match := _SUFFIXED.fullmatch(label):
        name, suffix = match[1] or match[3], match[2] or match[4]
        # The A of "Channel A" is no ampere.
        lettered = suffix in "Aa" and not re.search(r"(?i)curr|shunt|\bi\b|ch\d", name)
        scaled = re.search(r"(?i)[ _(\[]x?10+$", name)
        if not lettered and not scaled and (unit := parse_unit(suffix)):
            return name, unit
    return label, None


def parse_quantity(option: str, text: str, *symbols: str) -> float:
    """An option's value in SI units, from `0.005` or `5mA`."""
    if match := re.fullmatch(rf"\s*({NUMBER})\s*(.*)", text):
        unit = parse_unit(match[2] or symbols[0])
        if unit and unit.symbol in symbols and "," not in match[1]:
            value = float(match[1]) * unit.factor
            if math.isfinite(value):
                return value
    raise MotebenchError(f"{option} takes a value such as 0.5 or 500m{symbols[0]}, not {text!r}")


def with_prefix(value: float, symbol: str, digits: int = 5) -> str:
    prefix, factor = prefix_for(float(f"{value:.{digits}g}"))
    return f"{value / factor:.{digits}g} {prefix}{symbol}"


def prefix_for(value: float) -> tuple[str, float]:
    for prefix, factor in (("", 1.0), ("m", 1e-3), ("µ", 1e-6), ("n", 1e-9), ("p", 1e-12)):
        if abs(value) >= factor:
            return prefix, factor
    return "", 1.0
