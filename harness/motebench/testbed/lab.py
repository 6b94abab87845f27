"""A lab bench: real instruments, and motes on serial ports."""

import math
from contextlib import ExitStack, closing

from motebench.analysis.capture import Capture, Reading
from motebench.boards import Board
from motebench.errors import CaptureFault, MotebenchError
from motebench.firmware import Image
from motebench.mote import Link, Mote
from motebench.mote.protocol import MAX_REPEAT
from motebench.tasks.model import EMPTY_CALL
from motebench.testbed import plausibility
from motebench.testbed.bench import Bench, Wiring
from motebench.testbed.ownership import claim
from motebench.testbed.served.client import ServedClock, ServedLjm
from motebench.testbed.spec import Testbed
from motebench.testbed.station import Station
from motebench_instruments.clock import Clock, WallClock
from motebench_instruments.interfaces import Acquisition

BOOT_S = 3.0  # stock systems calibrate their clock and print a banner first
DEAD_S = 0.06  # a live mote answers in a tenth of this, and a USB adapter adds 16 ms
BURST_S = 0.6  # holds the longest run of the empty task, and the request before it
PULSE_SPACING_S = 0.3  # Contiki ignores the trigger for 250 ms after an edge
FLASH_WRITE_V = 2.7  # the MSP430's least, and the Mica2's


def connect(testbed: Testbed, exits: ExitStack) -> tuple[Wiring, Clock]:
    """Takes the bench for this process, and touches no instrument."""
    claim(testbed, exits)
    meter, supply, trigger = (spec.connection() for spec in testbed.instruments)
    if testbed.served_port is None:
        return Wiring(meter, supply, trigger), WallClock()
    clock = exits.enter_context(closing(ServedClock(testbed.served_port)))
    return Wiring(meter, supply, trigger, ServedLjm(clock)), clock


class LabBench(Bench):
    """`stations` has every mote of the testbed file, in its order."""

    def __init__(self, testbed: Testbed, exits: ExitStack) -> None:
        if not testbed.has_bench:
            raise MotebenchError("this testbed has only nodes, so it runs only network experiments")
        self.board = testbed.board(testbed.motes[0].board)
        wiring, clock = connect(testbed, exits)
        self.stations = [Station(spec, self.board, clock) for spec in testbed.motes]
        for station in self.stations:
            exits.callback(station.link.close)
            station.link.open()
        self._running: dict[Station, int] = {}  # as last confirmed
        self._flashed_in_vain: dict[Station, int] = {}
        self._most_idle_a = math.inf
        super().__init__(testbed, wiring, clock, exits)

    def station(self, peer: bool = False) -> Station:
        role = "peer" if peer else "measured"
        return next(station for station in self.stations if station.spec.role == role)

    def load(self, image: Image, board: Board, seed: int, with_peer: bool) -> None:
        if with_peer:
            self.testbed.check_peer("this task")
            self.install(self.station(peer=True), image)
        self.install(self.station(), image)
        known = plausibility.MOST_IDLE_A if image.runtime == "builtin" else {}
        self._most_idle_a = known.get(image.target, math.inf)

    def link(self, peer: bool = False) -> Link:
        return self.station(peer).link

    def install(self, station: Station, image: Image, always: bool = False) -> None:
        """Flashes a mote unless it runs `image` already."""
        if self._running.get(station) == image.image_id and not always:
            return
        self._running.pop(station, None)
        running = None if always else self.ask(station)
        if running != image.image_id:
            if self._flashed_in_vain.get(station) != image.image_id:
                self.flash(station, image)
                self._flashed_in_vain[station] = image.image_id
                running = self.ask(station)
            station.confirm(image, running)
        self._flashed_in_vain.pop(station, None)
        self._running[station] = image.image_id

    def flash(self, station: Station, image: Image) -> None:
        """With the supply as flashing needs it."""
        supply = self.testbed.supply
        if station.spec.role == "measured" and self._supply:
            if station.spec.flashed_by_hand:  # a programming board has a supply of its own
                self._supply.switch_off()
            else:
                self.widen()
                volts = supply.volts if supply.volts > FLASH_WRITE_V else self.board.supply_v
                self._supply.switch_on(volts, supply.limit_a)
        station.flash(image.path, station.spec.network_id)

    def ask(self, station: Station) -> int | None:
        """The id of a mote's image, with the measured one powered up afresh."""
        if station.spec.role == "measured":
            self.switch_off()
            self.widen()
            self.power_on()
        return self._wake(station)

    def greet(self, image: Image, peer: bool = False) -> Mote:
        station = self.station(peer)
        running = self._wake(station)
        if running != image.image_id:
            self._running.pop(station, None)
            state = "is silent" if running is None else f"runs another image, {running:08x},"
            raise CaptureFault(f"{station.spec.label} {state} on {station.spec.port}")
        return Mote(station.link, self.clock)

    @property
    def switchable(self) -> bool:
        return self._supply is not None

    def switch_off(self) -> bool:
        """Unlike `power_off`, it does not check that the mote has died."""
        return super().power_off()

    def power_off(self) -> bool:
        switched = self.switch_off()
        if switched and self.station().running_id(DEAD_S) is not None:
            raise plausibility.WiringFault(
                "the mote still answers with the supply off: it is fed past the shunt, from USB "
                "or a programming board; cut that feed"
            )
        return switched

    def check(self, capture: Capture, board: Board) -> None:
        readings, conditions = capture.readings, capture.conditions
        plausibility.check_zeros(readings)
        if conditions.steady:
            record = readings["task"].record
            first, end = (
                round((time_s - record.start_s) / record.step_s)
                for time_s in (0.0, conditions.mote_duration_s)
            )
            plausibility.check_computing(readings, slice(max(first, 0) + 1, max(end - 1, 0)), board)
        elif not self.switchable:
            self._check_shunt()
        plausibility.check_idle(readings, self._most_idle_a if conditions.steady else math.inf)
        super().check(capture, board)

    def _check_shunt(self) -> None:
        """With no supply to switch off and no known load in the capture, make the mote compute."""
        settings = self.meter.configure(Acquisition(self.board.peak_current_a, BURST_S, False))
        self.meter.arm()
        reply = Mote(self.link(), self.clock).execute(EMPTY_CALL, MAX_REPEAT, timeout_s=BOOT_S)
        plausibility.check_burst(
            Reading(self.meter.fetch(), settings), reply.duration_s, self.board
        )

    def _wake(self, station: Station) -> int | None:
        """A failed capture can leave a mote armed and deaf, and a battery cannot be switched."""
        running = station.running_id(BOOT_S)
        if running is None and station.spec.role == "measured":
            for _ in range(2):
                self.trigger.pulse()
                self.clock.sleep(PULSE_SPACING_S)
            running = station.running_id(BOOT_S)
        return running

    def widen(self) -> None:
        """A fine range's burden would starve the mote."""
        self.meter.configure(Acquisition(self.board.peak_current_a, 0.05, on_marker=False))
