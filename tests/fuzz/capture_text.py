"""Instruments' text exports. The first byte chooses the options, and the rest is the file."""

from fuzz.captures import SCRATCH, survives
from motebench.imported.record import Options
from support.captures import LAYOUTS

OPTIONS = [Options(**options, supply_v=3) for _, options in LAYOUTS.values()]
OPTIONS += [Options(), Options(encoding="cp1252"), Options(separator="semicolon", decimal="comma")]


def seeds():
    return [bytes([i]) + "\n".join(lines).encode() for i, (lines, _) in enumerate(LAYOUTS.values())]


def check(data):
    SCRATCH.write_bytes(data[1:])
    return survives(SCRATCH, OPTIONS[sum(data[:1]) % len(OPTIONS)])
