"""Runs small C programs on the emulated TelosB."""

import struct
from dataclasses import dataclass

import numpy as np

from motebench.boards import load_board
from motebench.emulator import Network
from support.msp430 import build

BOARD = load_board("telosb")
CRYSTAL_HZ = 32768
RESET_HZ = 750e3
FAST_HZ = 3.2e6 * 1.12**2


def program(body, before=""):
    return build(f'#include "mote.h"\n{before}\nvoid main(void) {{ P2DIR = BIT6;\n{body}\n}}\n')


def c_bytes(data):
    return ", ".join(map(str, data))


@dataclass
class Outcome:
    values: list[int]
    trace: object
    uart: bytes
    energy_j: dict[str, float]
    ended: bool

    @property
    def marks(self):
        return self.trace.edge_times_s

    @property
    def intervals(self):
        return list(np.diff(self.marks))

    def current_ma(self, time_s):
        return 1e3 * self.trace.current_a[np.searchsorted(self.trace.times_s, time_s, "right") - 1]

    @property
    def currents_ma(self):
        """Half-way between each mark and the next."""
        return list(self.current_ma((self.marks[:-1] + self.marks[1:]) / 2))


def add(network, image, board=BOARD):
    node = network.add(image, board)
    node.start_trace(board.marker_pin)
    return node


def outcome(node):
    (count,) = struct.unpack("<H", node.read_memory("result_count", 2))
    values = list(struct.unpack(f"<{count}H", node.read_memory("results", 2 * count)))
    return Outcome(values, node.take_trace(), node.uart_read(), node.energy_j, node.ended)


def run(body, before="", seconds=1.0, board=BOARD):
    with Network() as network:
        node = add(network, program(body, before), board)
        network.run(seconds)
        return outcome(node)


def run_together(*bodies, medium=None, seconds=0.1):
    """Gives the outcomes, and then what went over the air."""
    with Network(medium=medium) as network:
        network.start_burst_log()
        nodes = [add(network, program(body)) for body in bodies]
        network.run(seconds)
        return *map(outcome, nodes), network.take_bursts()
