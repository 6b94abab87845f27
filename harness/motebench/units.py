"""The unit of each metric, and the other units in which people write it."""

from motebench.errors import unknown

METRIC_UNITS = {
    "energy": "J",
    "net_energy": "J",
    "charge": "C",
    "duration": "s",
    "cycles": "cycles",
    "idle_current": "A",
    "rom": "B",
    "ram": "B",
    "stack": "B",
}
# What reports work out from those; `summary.csv` does not hold them.
REPORT_UNITS = METRIC_UNITS | {
    "mean_current": "A",
    "payload_rate": "bit/s",
    "peak_ram": "B",
    "per_battery": "operations",
}
_PREFIXES = {"": 1.0, "k": 1e3, "m": 1e-3, "µ": 1e-6, "u": 1e-6, "n": 1e-9}
_UNITS = {
    **{p + si: (si, size) for si in "JCsAW" for p, size in _PREFIXES.items()},
    "mAh": ("C", 3.6),
    "µAh": ("C", 3.6e-3),
    "byte times": ("s", 8 / 19_200),  # of the Mica2's radio
    "min": ("s", 60.0),
    "millions": ("cycles", 1e6),
    "KiB": ("B", 1024.0),
    "kbit/s": ("bit/s", 1e3),
    "%": ("1", 0.01),
}


def unit_size(unit: str, si_unit: str) -> float:
    """How many of `si_unit` make one `unit`. Raises `ValueError` if they do not convert."""
    sizes = {si_unit: 1.0} | {name: size for name, (si, size) in _UNITS.items() if si == si_unit}
    spelled = unit.replace("\N{GREEK SMALL LETTER MU}", "µ")
    if spelled not in sizes:
        raise ValueError(unknown("unit", unit, sizes))
    return sizes[spelled]
