"""Emulated Mica2 motes that run the radio stack under a test's orders."""

import struct
from dataclasses import replace
from pathlib import Path

from motebench.boards import load_board
from motebench.emulator import Network
from motebench.firmware import build
from motebench.tasks.model import Code
from motebench.tasks.radio import SECURITY, tinysec_stack

PROBES = Path(__file__).parent.parent / "mica2" / "probe"
SYNC = b"\x33\xcc"


class Air(Network):
    def __init__(self, seed=0):
        super().__init__(seed)
        self.start_burst_log()

    def probe(self, scheme="cbc-skipjack"):
        return self._boot(replace(tinysec_stack(scheme), application=PROBES / "ProbeAppC.nc"))

    def forger(self):
        return self._boot(Code("forger", application=PROBES / "ForgerAppC.nc"))

    def _boot(self, code):
        image = build("mica2-tinysec", code)
        node = self.add(image.path, load_board("mica2"), len(self.nodes) + 1)
        self.run(0.05)
        return node

    def order(self, node, packet, key=b"", sends=True, preamble=28, wait_s=0.09):
        """A key restarts the IV counter."""
        words = (packet.source, packet.destination, packet.counter)
        mode = SECURITY.index(packet.security)
        small = (sends, mode, packet.type, packet.group, preamble, len(key), len(packet.payload))
        node.uart_write(struct.pack("<3H7B32s29s", *words, *small, key, packet.payload))
        self.run(wait_s if sends else 0.02)

    def forge(self, forger, frame):
        data = b"\xaa" * 6 + SYNC + frame
        forger.uart_write(bytes([len(data)]) + data)
        self.run(0.04)


def reports(node):
    """(kind, payload): Received, Sent, Acknowledged or Failed."""
    data, found = node.uart_read(), []
    while data:
        found.append((chr(data[0]), data[2 : 2 + data[1]]))
        data = data[2 + data[1] :]
    return found


def split_burst(burst):
    """The length of the preamble, and what follows the sync word."""
    preamble, _, rest = burst.data.partition(SYNC)
    assert set(preamble) == {0xAA}
    return len(preamble), rest
