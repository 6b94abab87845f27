"""One emulated mote, as seen from the bench."""

import ctypes
import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from motebench.boards import Board
from motebench.emulator.errors import EmulationError
from motebench.emulator.image import Image
from motebench.emulator.library import library
from motebench.errors import unknown

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

EDGE = [("time_s", "f8"), ("cycles", "i8"), ("level", "u8")]


@dataclass(frozen=True)
class Trace:
    """`current_a[i]` holds from `times_s[i]`. The first step is at the start of the trace."""

    times_s: "NDArray[np.float64]"
    current_a: "NDArray[np.float64]"
    edge_times_s: "NDArray[np.float64]"
    edge_levels: "NDArray[np.bool_]"
    edge_cycles: "NDArray[np.int64]"  # active cycles at each edge of the pin


class Node:
    """Made by `Network.add`, and usable until the network is closed."""

    def __init__(self, handle: int, index: int, path: Path, image: Image, board: Board) -> None:
        self.index, self.path, self.image, self.board = index, path, image, board
        self._open_handle: int | None = handle
        self._traced_pin: int | None = None

    @property
    def handle(self) -> int:
        if self._open_handle is None:
            raise EmulationError("the node's network has been closed")
        return self._open_handle

    def detach(self) -> None:
        self._open_handle = None

    def uart_write(self, data: bytes) -> None:
        """Queues bytes, which arrive at the board's baud rate as the network runs."""
        library().mb_uart_write(self.handle, bytes(data), len(data))

    def uart_read(self) -> bytes:
        return bytes(library().mb_uart_output(self.handle).contents.drain())

    def drive(self, pin: str, level: bool) -> None:
        library().mb_drive(self.handle, self.board.pin_number(pin), bool(level))

    def level(self, pin: str) -> bool:
        return bool(library().mb_level(self.handle, self.board.pin_number(pin)))

    def reset(self) -> None:
        library().mb_reset(self.handle)

    def set_power(self, on: bool) -> None:
        library().mb_set_power(self.handle, bool(on))

    def read_memory(self, symbol_or_address: str | int, size: int) -> bytes:
        """An address is as the ELF file gives it: RAM starts at 0x800000 on the AVR."""
        address = symbol_or_address
        if isinstance(address, str):
            if address not in self.image.symbols:
                raise EmulationError(unknown("symbol", address, self.image.symbols))
            address = self.image.symbols[address].address
        if 0 <= size <= 1 << 17 and 0 <= address < 1 << 24:
            out = ctypes.create_string_buffer(size)
            if library().mb_read_memory(self.handle, address, out, size):
                return out.raw
        raise EmulationError(f"{self.board.name} has no {size} bytes of memory at {address:#x}")

    def start_trace(self, pin: str) -> None:
        """Records the supply current, and the edges of one pin, from now on."""
        self._traced_pin = self.board.pin_number(pin)
        library().mb_start_trace(self.handle, self._traced_pin)

    def take_trace(self) -> Trace:
        """Drains what was recorded since the last call."""
        import numpy as np

        if self._traced_pin is None:
            raise EmulationError("no trace has been started")
        steps = np.frombuffer(library().mb_steps(self.handle).contents.drain()).reshape(-1, 2)
        edges = np.frombuffer(library().mb_edges(self.handle).contents.drain(), EDGE)
        library().mb_start_trace(self.handle, self._traced_pin)
        times_s, current_a = steps.T.copy()
        levels = edges["level"].astype(bool)
        return Trace(times_s, current_a, edges["time_s"].copy(), levels, edges["cycles"].copy())

    @property
    def cycles(self) -> int:
        return int(library().mb_cycles(self.handle))

    @property
    def active_cycles(self) -> int:
        return int(library().mb_active_cycles(self.handle))

    @property
    def ended(self) -> bool:
        """The program has executed `break`, or sleeps with interrupts off."""
        return bool(library().mb_ended(self.handle))

    @property
    def radio_bytes_sent(self) -> int:
        return int(library().mb_radio_bytes_sent(self.handle))

    @property
    def radio_bytes_received(self) -> int:
        return int(library().mb_radio_bytes_received(self.handle))

    @property
    def radiated_j(self) -> float:
        """What has left the antenna in finished bursts."""
        return float(library().mb_radiated_j(self.handle))

    @property
    def energy_j(self) -> dict[str, float]:
        """By device, at the board's `supply_v`."""
        names = (library().mb_device_name(self.handle, i) for i in itertools.count())
        return {
            name.decode(): self.board.supply_v * library().mb_device_coulombs(self.handle, i)
            for i, name in enumerate(itertools.takewhile(bool, names))
        }
