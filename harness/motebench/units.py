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
    # Of networks. Those that end in "change" or "added" are paired differences.
    **dict.fromkeys(("throughput", "sent_rate", "acked_rate", "acked_rate_added"), "packets/s"),
    **dict.fromkeys(("throughput_change", "delivery", "latency_change"), "1"),
    **dict.fromkeys(("latency", "latency_added", "hop_latency", "hop_latency_added"), "s"),
    **dict.fromkeys(("send_time", "send_time_added", "round_trip", "round_trip_added"), "s"),
    **dict.fromkeys(("encryption_time", "mac_time", "sealing_time", "broadcast_time"), "s"),
    **dict.fromkeys(("image_rom", "image_ram", "stack_depth", "key_ram"), "B"),
    **dict.fromkeys(("keys", "frames", "exposure", "worst_exposure"), "1"),
    **dict.fromkeys(("reading_energy", "reading_energy_added"), "J"),
    **dict.fromkeys(("delivery_added", "link_quality", "route_hops"), "1"),
    **dict.fromkeys(("output_power", "power_use"), "W"),
    **dict.fromkeys(("radiated_energy", "supply_energy"), "J"),
    **dict.fromkeys(("output_power_change", "power_use_change"), "1"),
    **dict.fromkeys(("radiated_energy_change", "supply_energy_change"), "1"),
}
# What reports work out from those; `summary.csv` does not hold them.
REPORT_UNITS = METRIC_UNITS | {
    "mean_current": "A",
    "payload_rate": "bit/s",
    "peak_ram": "B",
    "per_battery": "operations",
}
PAIRED = frozenset(metric for metric in METRIC_UNITS if metric.endswith(("_change", "_added")))
# Of every other metric, less is better.
BENEFITS = frozenset(
    ("throughput", "throughput_change", "sent_rate", "acked_rate", "acked_rate_added", "delivery")
) | {"delivery_added", "link_quality"}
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
