"""One mote of a lab testbed: its serial port, and the way to its flash."""

import logging
import sys
from hashlib import sha256
from pathlib import Path

from motebench.boards import Board
from motebench.emulator.image import load_image
from motebench.errors import MotebenchError
from motebench.firmware import Image
from motebench.mote import Mote, MoteSilent
from motebench.paths import cache_folder
from motebench.storage.files import write_atomically
from motebench.testbed.mote_spec import MoteSpec
from motebench.testbed.programmers import PROGRAMMERS, filled_in, intel_hex, run_programmer
from motebench.testbed.serial_link import SerialLink
from motebench_instruments.clock import Clock

log = logging.getLogger(__name__)


class Station:
    def __init__(self, spec: MoteSpec, board: Board, clock: Clock) -> None:
        self.spec, self.board, self._clock = spec, board, clock
        self.link = SerialLink(spec.port, board.uart_baud, clock)

    def running_id(self, timeout_s: float) -> int | None:
        """The id of the mote's image, or None if it is silent. The id omits the node's address."""
        self.link.discard_input()
        try:
            return Mote(self.link, self._clock).hello(timeout_s).image_id
        except MoteSilent:
            return None

    def flash(self, elf: Path, node_id: int) -> None:
        """Writes any program, with its node address set to `node_id`. The mote then restarts."""
        spec, hex_file = self.spec, self.hex_file(elf, node_id)
        port = spec.flashing_port
        if port == spec.port:
            self.link.close()
        if spec.flashed_by_hand:
            return self._ask_user(hex_file)
        if spec.programmer:
            command = PROGRAMMERS[spec.programmer].command(port, hex_file)
        else:
            command = filled_in(spec.flash, hex=hex_file, elf=elf, port=port, id=node_id)
        log.info("Flashing %s", spec.label)
        run_programmer(command, f"{spec.label} through {port}")

    def confirm(self, image: Image, running: int | None) -> None:
        """After flashing."""
        label, port = self.spec.label, self.spec.port
        if running is None:
            raise MotebenchError(
                f"{label} is silent on {port} after flashing: check that this is its port, "
                "its UART wires (TX to RX, RX to TX, ground) and its supply wires"
            )
        if running != image.image_id:
            raise MotebenchError(
                f"{label} on {port} runs image {running:08x} after flashing, not "
                f"{image.image_id:08x}: was another mote flashed?"
            )

    def hex_file(self, elf: Path, node_id: int) -> Path:
        content = intel_hex(load_image(elf, self.board).flash_for(node_id)).encode()
        path = cache_folder() / "flash" / f"{sha256(content).hexdigest()[:16]}-node{node_id}.hex"
        write_atomically(path, content)
        return path

    def _ask_user(self, hex_file: Path) -> None:
        request = f"write {hex_file} to the flash of {self.spec.label}"
        if not (sys.stdin and sys.stdin.isatty()):
            raise MotebenchError(
                f"{request} and resume the run, or give the mote a programmer in the testbed file"
            )
        log.warning("Please %s, wire it up again, and press Enter", request)
        sys.stdin.readline()
