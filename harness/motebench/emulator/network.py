"""Motes that share one clock and one radio medium."""

import struct
import weakref
from pathlib import Path
from typing import Self

from motebench.boards import Board
from motebench.emulator.bursts import Burst, unpack_bursts
from motebench.emulator.errors import EmulationError
from motebench.emulator.image import Image, load_image
from motebench.emulator.library import library
from motebench.emulator.medium import LINK, MAX_NODES, OPEN_GAIN_DB, Medium
from motebench.emulator.node import Node

MAX_SECONDS = 60 * 86400
NO_ADDRESS = 0xFFFFFFFF
NODE_SECONDS_PER_CALL = 20  # Python handles Ctrl-C only between calls


class Network:
    """Without a medium, every node hears every other."""

    def __init__(self, seed: int = 0, medium: Medium | None = None) -> None:
        self.medium = medium
        self.nodes: list[Node] = []
        fading = (medium.fading_db, medium.fading_time_s) if medium else (0.0, 1.0)
        self._open_handle: int = library().mb_network_create(seed % 2**64, *fading)
        self._ticks_per_second: int = library().mb_ticks_per_second()
        self._programs: list[tuple[Image, Board, int]] = []
        self._destroy = weakref.finalize(self, _destroy, self._open_handle, self.nodes)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._destroy()

    @property
    def now(self) -> float:
        return int(library().mb_now(self._handle)) / self._ticks_per_second

    def add(
        self, elf: Path, board: Board, node_id: int | None = None, start_s: float = 0.0
    ) -> Node:
        """The node gets power at the time `start_s`, or at once if that has passed."""
        index, room = len(self.nodes), len(self.medium) if self.medium else MAX_NODES
        if index >= min(room, MAX_NODES):
            raise EmulationError(f"this network has room for {min(room, MAX_NODES)} nodes")
        if node_id is not None and not 0 <= node_id <= 0xFFFF:
            raise EmulationError(f"a node id must be from 0 to 65535, not {node_id}")
        start = self._ticks(start_s, 0)
        image = load_image(Path(elf), board)
        program, flash = self._program(image, board), image.flash_for(node_id)
        links = self._links(index)
        count = len(links) // LINK.size
        handle = library().mb_node_create(self._handle, program, flash, start, links, count)
        self.nodes.append(Node(handle, index, Path(elf), image, board))
        self._raise_failure()
        return self.nodes[-1]

    def run(self, seconds: float, until_uart: Node | None = None) -> None:
        """Stops early, within a radio's look-ahead, at the next UART byte of `until_uart`."""
        now = library().mb_now(self._handle)
        end = now + self._ticks(seconds, now)
        stride = NODE_SECONDS_PER_CALL * self._ticks_per_second // max(len(self.nodes), 1)
        awaited = until_uart.handle if until_uart else None
        while now < end:
            now = min(now + stride, end)
            if not library().mb_run(self._handle, now, awaited):
                break
        self._raise_failure()

    def start_burst_log(self) -> None:
        """Keeps every transmission that ends from now on, until `take_bursts` drains it."""
        library().mb_burst_log(self._handle)

    def take_bursts(self) -> list[Burst]:
        """The bursts that have ended since the last call, in order of their start."""
        log = library().mb_burst_log(self._handle).contents.drain()
        return sorted(unpack_bursts(log), key=lambda burst: (burst.start_s, burst.node))

    @property
    def _handle(self) -> int:
        if not self._destroy.alive:
            raise EmulationError("the network has been closed")
        return self._open_handle

    def _ticks(self, seconds: float, after: int) -> int:
        if not 0 <= seconds <= MAX_SECONDS - after / self._ticks_per_second:
            raise EmulationError(
                f"emulated time runs from 0 s to 60 days; {seconds:g} s is outside"
            )
        return round(seconds * self._ticks_per_second)

    def _links(self, sender: int) -> bytes:
        if self.medium:
            return self.medium.links_from(sender)
        for node in self.nodes:
            library().mb_link(node.handle, sender, OPEN_GAIN_DB)
        return b"".join(LINK.pack(node.index, OPEN_GAIN_DB) for node in self.nodes)

    def _program(self, image: Image, board: Board) -> int:
        for known_image, known_board, known in self._programs:
            if known_image is image and known_board == board:
                return known
        memories = (image.flash, len(image.flash), image.eeprom, len(image.eeprom))
        program: int | None = library().mb_program_create(
            self._handle, board.name.encode(), *memories, image.stack_limit
        )
        if program is None:
            raise EmulationError(f"the emulator has no board {board.name!r}; run `make emulator`")
        for name, values in board.parameters().items():
            packed = struct.pack(f"{len(values)}d", *values)
            library().mb_program_set(program, name.encode(), packed, len(values))
        self._programs.append((image, board, program))
        return program

    def _raise_failure(self) -> None:
        if not (pointer := library().mb_failure(self._handle)):
            return
        failure = pointer.contents
        node, place = self.nodes[failure.node], ""
        if failure.code_address != NO_ADDRESS:
            function = node.image.function_at(failure.code_address)
            place = f" in {function}" if function else ""
            place += f" at {failure.code_address:#06x}, after {failure.time_s:.6f} s"
        raise EmulationError(
            f"node {node.index} ({node.path.name}): {failure.message.decode()}{place}"
        )


def _destroy(handle: int, nodes: list[Node]) -> None:
    for node in nodes:
        node.detach()
    library().mb_network_destroy(handle)
