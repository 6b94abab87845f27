"""The motes of a network, real or emulated, as a replicate sees them."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from importlib.metadata import version
from random import Random

from motebench.boards import Board
from motebench.emulator import Network
from motebench.firmware import Image
from motebench.network.pcap import PacketLog
from motebench.network.topology import Topology, medium_of

POWER_UP_S = 0.05  # motes are switched on at random within this time
BOOT_S = 0.05
EMULATED_IDENTITY = f"motebench,emulator,VIRTUAL,{version('motebench')}"


class Fleet(ABC):
    packets: PacketLog | None = None

    @abstractmethod
    def identities(self) -> dict[str, str]: ...

    @abstractmethod
    def load(
        self, image: Image, board: Board, topology: Topology, motes: Collection[int], seed: int
    ) -> None:
        """Begin a replicate: `motes` run `image` and await orders, with nothing left to read."""

    @abstractmethod
    def write(self, mote: int, data: bytes) -> None: ...

    @abstractmethod
    def read(self, mote: int) -> bytes:
        """Whatever has come, without waiting."""

    @abstractmethod
    def wait(self) -> None:
        """For less time than fills a serial port's buffer."""

    @abstractmethod
    def now(self) -> float: ...

    @abstractmethod
    def close(self) -> None: ...

    def energy_j(self, mote: int) -> tuple[float, float] | None:
        """Drawn from the supply and radiated so far, if this fleet knows."""
        return None


class EmulatedFleet(Fleet):
    """Every replicate has a new network."""

    _network: Network | None = None

    def identities(self) -> dict[str, str]:
        return {"motes": EMULATED_IDENTITY}

    def load(
        self, image: Image, board: Board, topology: Topology, motes: Collection[int], seed: int
    ) -> None:
        self.close()
        random, network = Random(seed), Network(seed, medium_of(topology))
        self._network, self.packets = network, PacketLog()
        for mote in range(max(motes) + 1):
            node = network.add(image.path, board, start_s=random.uniform(0, POWER_UP_S))
            if mote not in motes:
                node.set_power(False)
        network.start_burst_log()
        network.run(POWER_UP_S + BOOT_S)
        for node in network.nodes:
            node.uart_read()

    @property
    def network(self) -> Network:
        assert self._network
        return self._network

    def write(self, mote: int, data: bytes) -> None:
        self.network.nodes[mote].uart_write(data)

    def read(self, mote: int) -> bytes:
        return self.network.nodes[mote].uart_read()

    def wait(self) -> None:
        assert self.packets
        self.network.run(0.125)
        self.packets.add(self.network.take_bursts())

    def now(self) -> float:
        return self.network.now

    def energy_j(self, mote: int) -> tuple[float, float]:
        node = self.network.nodes[mote]
        return sum(node.energy_j.values()), node.radiated_j

    def close(self) -> None:
        if self._network:
            self._network.close()
