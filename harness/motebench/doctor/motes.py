"""Gets each mote of a lab bench to answer: its supply, its programmer and its UART."""

from dataclasses import replace
from functools import partial

from motebench.doctor.findings import Findings
from motebench.errors import MotebenchError
from motebench.firmware import Image
from motebench.testbed.lab import BOOT_S, LabBench
from motebench.testbed.plausibility import LEAST_ACTIVE_A, part_means
from motebench.testbed.programmers import FlashError
from motebench.testbed.station import Station
from motebench_instruments.errors import Overload
from motebench_instruments.interfaces import Acquisition

POWER_UP_S = 0.6  # covers the supply's commands and the mote's boot
PARTS = 200


class MoteCheck:
    """For a mote with a supply of its own."""

    def __init__(self, station: Station, image: Image) -> None:
        self._station, self._spec, self._image = station, station.spec, image
        self.running: int | None = None

    def run(self, flash: bool, findings: Findings) -> None:
        flashes = flash and not self._spec.flashed_by_hand
        if not flashes or findings.check("programmer", self._programmer):
            findings.check("UART", partial(self._uart, flashes))

    def _flash(self) -> None:
        self._station.flash(self._image.path, self._spec.network_id)

    def _ask(self) -> int | None:
        return self._station.running_id(BOOT_S)

    def _seems_unpowered(self) -> bool:
        return False

    def _advice(self, otherwise: str) -> str:
        if self._seems_unpowered():
            return "it draws no current at power-up, so check the supply wires and its switch"
        return otherwise

    def _programmer(self) -> str:
        try:
            self._flash()
        except FlashError as error:
            raise FlashError(f"{self._advice('check the programmer')}: {error}") from None
        return f"flashed {self._spec.label} through {self._spec.flashing_port}"

    def _uart(self, flashed: bool) -> str:
        spec, image_id = self._spec, self._ask()
        if image_id is None:
            advice = self._advice(
                "check that this is its port, and its UART wires (TX to RX, RX to TX, ground)"
            )
            if not flashed:
                hex_file = self._station.hex_file(self._image.path, spec.network_id)
                advice += f"; it must run a benchmark image, such as {hex_file}"
            raise MotebenchError(f"{spec.label} is silent on {spec.port}: {advice}")
        if flashed:
            self._station.confirm(self._image, image_id)
        self.running = image_id
        return f"{spec.label} answers on {spec.port}, with image {image_id:08x}"


class _MeasuredCheck(MoteCheck):
    def __init__(self, bench: LabBench, image: Image) -> None:
        super().__init__(bench.station(), image)
        self._bench = bench

    def _flash(self) -> None:
        self._bench.flash(self._station, self._image)

    def _ask(self) -> int | None:
        return self._bench.ask(self._station)

    def _seems_unpowered(self) -> bool:
        bench, meter = self._bench, self._bench.meter
        if not bench.switch_off():
            return False
        try:
            meter.configure(Acquisition(bench.board.peak_current_a, POWER_UP_S, False))
            meter.arm()
            zero_a = float(meter.fetch().current_a.mean())
            meter.arm()
            bench.power_on()
            means = part_means(meter.fetch(), PARTS)
        except Overload:
            return False
        return max(abs(mean - zero_a) for mean in means) < LEAST_ACTIVE_A[bench.board.name] / 2


def check_motes(bench: LabBench, image: Image, flash: bool, findings: Findings) -> Image | None:
    """Gives what the measured mote runs, if it answers. Every image has the empty task."""
    if not findings.check("power", partial(_supply, bench)):
        return None
    measured = _MeasuredCheck(bench, image)
    measured.run(flash, findings)
    for station in bench.stations:
        if station is not bench.station():
            MoteCheck(station, image).run(flash, findings)
    if measured.running is None:
        return None
    if measured.running == image.image_id:
        return image
    # Of another image, nothing is known that would bound its idle current.
    return replace(image, image_id=measured.running, runtime="stock")


def _supply(bench: LabBench) -> str:
    bench.widen()
    bench.power_on()
    volts = bench.voltage().volts
    if not bench.switchable:
        return f"{volts:g} V, as the testbed file says; it is not measured"
    return f"{volts:.3f} V, limited to {bench.testbed.supply.limit_a:g} A"
