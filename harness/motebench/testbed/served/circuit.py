"""Emulated motes that outlast a capture: they keep their flash, and their time never restarts."""

import logging
import struct
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from motebench.boards import Board
from motebench.emulator import EmulationError, Network, Node
from motebench.testbed.emulated_wires import EmulatedWires, Times

log = logging.getLogger(__name__)
BACK_FEED_A = -5e-3
IDLE_LOAD_A = 3e-3
BLANK_A = 5e-3  # a processor with nothing to run does not sleep
WRONG_SHUNT = 100.0
KEPT_S = 5.0  # of the trace, before the start of the last record
_ELF_MACHINES = {"atmega128": 83, "msp430f1611": 105}


class Circuit(EmulatedWires):
    """Mote 0 is the measured one. The others have batteries."""

    def __init__(
        self, board: Board, folder: Path, seed: int, battery: bool, breaks: Iterable[str]
    ) -> None:
        super().__init__()
        self.breaks = set(breaks)
        self.motes: dict[int, Node] = {}  # those that have a program
        self.board, self._folder, self._seed, self._battery = board, folder, seed, battery
        self._programs: dict[int, Path] = {}
        self._supplied = battery
        self._trigger_pin = board.trigger_pin

    def program(self, mote: int, flash: bytes) -> None:
        """The emulator cannot take a node out of a network, so every mote restarts."""
        self._programs.pop(mote, None)
        if flash.strip(b"\xff"):
            self._programs[mote] = path = self._folder / f"mote{mote}.elf"
            path.write_bytes(_as_elf(flash, self.board))
        self._restart(self._programs)

    def sleep(self, seconds: float) -> None:
        end_s = self.now() + seconds
        try:
            super().sleep(seconds)
        except EmulationError as error:
            log.warning("%s; the motes stay silent until the next power-up", error)
            self._restart({})
            super().sleep(max(0.0, end_s - self.now()))

    def set_power(self, volts: float) -> None:
        self._supplied = self._battery or volts > 0
        if len(self.motes) < len(self._programs):
            self._restart(self._programs)
        self._feed()

    def drive_trigger(self, level: bool) -> None:
        super().drive_trigger(level or "trigger" in self.breaks)

    @property
    def is_powered(self) -> bool:
        return "usb" in self.breaks or (self._supplied and not self.breaks & {"power", "short"})

    def current(self, start_s: float, end_s: float) -> tuple[Times, Times]:
        times, amperes = super().current(start_s, end_s)
        old = max(0, int(np.searchsorted(self._times, start_s - KEPT_S)) - 1)
        self._times, self._amperes = self._times[old:], self._amperes[old:]
        if self.is_powered and not self.nodes:
            amperes = amperes + BLANK_A
        if "idle-load" in self.breaks and self.is_powered:
            amperes = amperes + IDLE_LOAD_A
        if "back-feed" in self.breaks and not self._supplied:
            amperes = amperes + BACK_FEED_A
        for name, factor in (("usb", 0.0), ("reversed", -1.0), ("wrong-shunt", WRONG_SHUNT)):
            if name in self.breaks:
                amperes = amperes * factor
        return times, amperes

    def marker(self, start_s: float, end_s: float) -> tuple[bool, Times]:
        if self.breaks & {"marker", "stuck-marker"}:
            return "stuck-marker" in self.breaks, np.empty(0)
        return super().marker(start_s, end_s)

    def _restart(self, programs: dict[int, Path]) -> None:
        now_s = self.now()
        self.network.close()
        self._seed += 1
        self.network = Network(self._seed)
        self.network.run(now_s)
        self.motes = {mote: self.network.add(path, self.board) for mote, path in programs.items()}
        self.nodes = [self.motes[0]] if 0 in self.motes else []
        self._forget()
        self._feed()
        for node in self.nodes:
            node.start_trace(self.board.marker_pin)

    def _feed(self) -> None:
        super().set_power(self.is_powered)


def _as_elf(flash: bytes, board: Board) -> bytes:
    """The emulator loads ELF files: this one has a single segment, and no names."""
    header, segment = struct.Struct("<16s2H5I6H"), struct.Struct("<8I")
    identity, executable, load = b"\x7fELF\x01\x01\x01", 2, 1
    machine, size = _ELF_MACHINES[board.cpu], len(flash)
    tables = (header.size, 0, 0, header.size, segment.size, 1, 0, 0, 0)
    return (
        header.pack(identity, executable, machine, 1, 0, *tables)
        + segment.pack(load, header.size + segment.size, 0, 0, size, size, 5, 1)
        + flash
    )
