"""The motes with `role = "node"` in a lab testbed file. The user lays them out."""

from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path

from motebench.boards import Board
from motebench.firmware import Image
from motebench.network.fleet import EMULATED_IDENTITY, Fleet
from motebench.network.topology import Topology
from motebench.testbed.lab import BOOT_S, connect
from motebench.testbed.spec import Testbed
from motebench.testbed.station import Station

POLL_S = 0.05
DRAIN_S = 0.02  # a greeting's last bytes, behind a USB adapter
SILENCE_S = 0.3  # a mote that runs a scenario answers within this


class LabFleet(Fleet):
    def __init__(self, testbed: Testbed) -> None:
        # A served bench also runs without its key, on the wall clock.
        pseudo = any(Path(node.port).resolve().is_relative_to("/dev/pts") for node in testbed.nodes)
        self._served = pseudo or testbed.served_port is not None
        with ExitStack() as exits:
            _, self._clock = connect(testbed, exits)
            board = testbed.board(testbed.motes[0].board)
            self._stations = {
                spec.network_id: Station(spec, board, self._clock) for spec in testbed.nodes
            }
            for station in self._stations.values():
                exits.callback(station.link.close)
                station.link.open()
            self._exits = exits.pop_all()

    def identities(self) -> dict[str, str]:
        """A Mica2 has no serial number to tell."""
        real = f"{len(self._stations)} on serial ports"
        return {"motes": EMULATED_IDENTITY if self._served else real}

    def load(
        self, image: Image, board: Board, topology: Topology, motes: Collection[int], seed: int
    ) -> None:
        """A greeting also ends whatever a mote was left running, so the spare ones get one."""
        for mote, station in self._stations.items():
            running = station.running_id(BOOT_S if mote in motes else SILENCE_S)
            if mote in motes and running != image.image_id:
                station.flash(image.path, mote)
                station.confirm(image, station.running_id(BOOT_S))
        self._clock.sleep(DRAIN_S)
        for mote in motes:
            self._stations[mote].link.discard_input()

    def write(self, mote: int, data: bytes) -> None:
        self._stations[mote].link.write(data)

    def read(self, mote: int) -> bytes:
        return self._stations[mote].link.read(0)

    def wait(self) -> None:
        self._clock.sleep(POLL_S)

    def now(self) -> float:
        return self._clock.now()

    def close(self) -> None:
        self._exits.close()
