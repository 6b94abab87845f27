"""Joins the host protocol to the emulator."""

from collections.abc import Iterator
from contextlib import contextmanager

from motebench.boards import load_board
from motebench.emulator import Network, Node
from motebench.firmware import TARGETS, Image
from motebench.mote.client import Mote

GATHER_S = 0.001  # a few bytes a call, as a serial driver gives them


class NetworkClock:
    def __init__(self, network: Network) -> None:
        self._network = network

    def now(self) -> float:
        return self._network.now

    def sleep(self, seconds: float) -> None:
        self._network.run(seconds)


class EmulatedLink:
    def __init__(self, network: Network, node: Node) -> None:
        self._network, self._node = network, node

    def write(self, data: bytes) -> None:
        self._node.uart_write(data)

    def read(self, timeout_s: float) -> bytes:
        if waiting := self._node.uart_read():
            return waiting
        self._network.run(timeout_s, until_uart=self._node)
        self._network.run(GATHER_S)
        return self._node.uart_read()


@contextmanager
def boot(
    image: Image, count: int = 1, seed: int = 0
) -> Iterator[tuple[Network, list[Node], list[Mote]]]:
    """Motes with the ids 1, 2 and so on, which hear each other and have answered `hello`."""
    board = load_board(TARGETS[image.target].board)
    with Network(seed) as network:
        nodes = [network.add(image.path, board, index + 1) for index in range(count)]
        motes = [Mote(EmulatedLink(network, node), NetworkClock(network)) for node in nodes]
        for mote in motes:
            mote.hello()
        yield network, nodes, motes
