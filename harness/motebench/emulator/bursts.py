"""The log of what was on air."""

import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Burst:
    """One unbroken transmission at one power."""

    start_s: float
    end_s: float
    frequency_hz: float
    power_dbm: float
    node: int  # the sender's index in the network
    data: bytes  # as on air, from the preamble on

    @property
    def radiated_j(self) -> float:
        return 1e-3 * math.pow(10, self.power_dbm / 10) * (self.end_s - self.start_s)


def unpack_bursts(log: bytes) -> Iterator[Burst]:
    header, offset = struct.Struct("4d2I"), 0
    while offset < len(log):
        start_s, end_s, frequency_hz, power_dbm, node, size = header.unpack_from(log, offset)
        offset += header.size + size
        yield Burst(start_s, end_s, frequency_hz, power_dbm, node, log[offset - size : offset])
