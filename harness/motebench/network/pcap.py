"""What went over the air, as a pcap file."""

import struct
from collections.abc import Iterable

from motebench.emulator import Burst

MAX_PACKETS = 50_000  # of one replicate, so that memory does not grow with its length
_NANOSECOND_MAGIC, _LINKTYPE_USER0, _SNAP_LENGTH = 0xA1B23C4D, 147, 65_535
_PREAMBLE = b"\xaa"


class PacketLog:
    """A packet is the sender's address, its power in dBm, and the burst after its preamble."""

    def __init__(self) -> None:
        header = (_NANOSECOND_MAGIC, 2, 4, 0, 0, _SNAP_LENGTH, _LINKTYPE_USER0)
        self.data = bytearray(struct.pack("<IHHiIII", *header))
        self.left_out = 0
        self._room = MAX_PACKETS

    def add(self, bursts: Iterable[Burst]) -> None:
        for burst in bursts:
            if not self._room:
                self.left_out += 1
                continue
            self._room -= 1
            packet = struct.pack(">Hb", burst.node, round(burst.power_dbm))
            packet += burst.data.lstrip(_PREAMBLE)
            kept = packet[:_SNAP_LENGTH]
            stamp = divmod(round(burst.start_s * 1e9), 10**9)
            self.data += struct.pack("<4I", *stamp, len(kept), len(packet)) + kept
