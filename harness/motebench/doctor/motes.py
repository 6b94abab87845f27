"""Gets each mote of a lab bench to answer: its supply, its programmer and its UART."""

from dataclasses import replace
from functools import partial

from motebench.doctor.findings import Findings
from motebench.errors import MotebenchError
from motebench.firmware import Image
from motebench.testbed.lab import LabBench
from motebench.testbed.plausibility import LEAST_ACTIVE_A, part_means
from motebench.testbed.programmers import FlashError
from motebench.testbed.station import Station
from motebench_instruments.errors import Overload
from motebench_instruments.interfaces import Acquisition

POWER_UP_S = 0.6  # covers the supply's commands and the mote's boot
PARTS = 200


def check_motes(bench: LabBench, image: Image, flash: bool, findings: Findings) -> Image | None:
    """Gives what the measured mote runs, if it answers. Every image has the empty task."""
    if not findings.check("power", partial(_supply, bench)):
        return None
    running: dict[Station, int] = {}
    for station in bench.stations:
        flashes = flash and not station.spec.flashed_by_hand
        if not flashes or findings.check("programmer", partial(_flash, bench, station, image)):
            findings.check("UART", partial(_uart, bench, station, image, flashes, running))
    image_id = running.get(bench.station())
    if image_id is None:
        return None
    # Of another image, nothing is known that would bound its idle current.
    return (
        image if image_id == image.image_id else replace(image, image_id=image_id, runtime="stock")
    )


def _supply(bench: LabBench) -> str:
    bench.widen()
    bench.power_on()
    volts = bench.voltage().volts
    if not bench.switchable:
        return f"{volts:g} V, as the testbed file says; it is not measured"
    return f"{volts:.3f} V, limited to {bench.testbed.supply.limit_a:g} A"


def _flash(bench: LabBench, station: Station, image: Image) -> str:
    try:
        bench.flash(station, image)
    except FlashError as error:
        raise FlashError(
            f"{_unpowered(bench, station) or 'check the programmer'}: {error}"
        ) from None
    return f"flashed {station.spec.label} through {station.spec.flashing_port}"


def _uart(
    bench: LabBench, station: Station, image: Image, flashed: bool, running: dict[Station, int]
) -> str:
    spec, image_id = station.spec, bench.ask(station)
    if image_id is None:
        cause = _unpowered(bench, station) or (
            "check that this is its port, and its UART wires (TX to RX, RX to TX, ground)"
        )
        if not flashed:
            hex_file = station.hex_file(image.path, spec.network_id)
            cause += f"; it must run a benchmark image, such as {hex_file}"
        raise MotebenchError(f"{spec.label} is silent on {spec.port}: {cause}")
    if flashed:
        station.confirm(image, image_id)
    running[station] = image_id
    return f"{spec.label} answers on {spec.port}, with image {image_id:08x}"


def _unpowered(bench: LabBench, station: Station) -> str:
    """Advice, if the measured mote draws nothing as it boots."""
    if station.spec.role != "measured" or not bench.switchable:
        return ""
    try:
        bench.switch_off()
        bench.meter.configure(Acquisition(bench.board.peak_current_a, POWER_UP_S, False))
        bench.meter.arm()
        zero_a = bench.meter.fetch().current_a.mean()
        bench.meter.arm()
        bench.power_on()
        means = part_means(bench.meter.fetch(), PARTS)
    except Overload:
        return ""
    if max(abs(mean - zero_a) for mean in means) > LEAST_ACTIVE_A[bench.board.name] / 2:
        return ""
    return "it draws no current at power-up, so check the supply wires and the mote's switch"
