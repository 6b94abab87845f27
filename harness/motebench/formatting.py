"""Numbers as people read them: no more digits than the interval supports."""

import math

from motebench.analysis.uncertainty import Estimate

_PREFIXES = {3: "k", 0: "", -3: "m", -6: "µ", -9: "n"}
_PREFIXED_UNITS = ("J", "C", "s", "A", "W")
_MOST_DIGITS = 5


def prefixed(value: float, unit: str) -> tuple[str, float]:
    """The unit that suits `value`, and its size in SI."""
    if unit not in _PREFIXED_UNITS or value == 0:
        return unit, 1.0
    power = max(-9, min(0, 3 * math.floor(math.log10(abs(value)) / 3)))
    return _PREFIXES[power] + unit, 10.0**power


def rounded(value: float, half_width: float) -> tuple[str, str]:
    """The value and its half-width, to the latter's second digit. An exact value has no ±."""
    if half_width == 0:
        return (f"{value:,.0f}" if float(value).is_integer() else f"{value:,.6g}"), ""
    places = 1 - math.floor(math.log10(half_width))
    if value:
        places = min(places, _MOST_DIGITS - 1 - math.floor(math.log10(abs(value))))
    places = max(places, 0)
    ceiling = math.ceil(half_width * 10**places - 1e-9) / 10**places
    return f"{value:z,.{places}f}", f"{ceiling:,.{places}f}"


def with_interval(estimate: Estimate, unit: str) -> str:
    shown, size = prefixed(max(abs(estimate.value), estimate.half_width), unit)
    value, half_width = rounded(estimate.value / size, estimate.half_width / size)
    suffix = "" if unit in ("cycles", "1") else f" {shown}"
    return f"{value} ± {half_width}{suffix}" if half_width else f"{value}{suffix}"
