"""A multimeter that starts on the marker's edge, and reads its own input or an external shunt."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motebench_instruments.errors import BadRecord
from motebench_instruments.interfaces import Accuracy, Acquisition, Record, Settings
from motebench_instruments.options import Between, Option
from motebench_instruments.ranges import Range
from motebench_instruments.scpi.link import LINK_OPTIONS
from motebench_instruments.scpi.meter import ScpiMeter
from motebench_instruments.scpi.session import Value

SPARE_SAMPLES = 2  # so that a whole sample lies beyond the end of the window
OVERLOAD = 9.9e37
NOT_A_NUMBER = 9.91e37
READING_BYTES = len("+1.23456789E-03,")
_ENOUGH_SAMPLES = 100

MULTIMETER_OPTIONS: dict[str, Option] = {**LINK_OPTIONS, "max_burden_v": Between(0.3, 0.001, 5)}


@dataclass(frozen=True)
class MultimeterData:
    current_ranges: tuple[Range, ...]
    voltage_ranges: tuple[Range, ...]
    memory: int  # readings
    time_base: float
    longest_latency_s: float  # from the trigger's edge to the first aperture

    def ranges(self, function: str) -> tuple[Range, ...]:
        return self.current_ranges if function == "CURR" else self.voltage_ranges


class Integration(NamedTuple):
    """One NPLC setting, on a meter with no sample timer and with autozero off."""

    nplc: float
    aperture_s: float
    step_s: float
    noise: float  # rms, as a fraction of the range


def choose_integration(
    offered: Sequence[Integration], wanted: Acquisition, memory: int
) -> Integration:
    """Blind time can hide a burst, so it is accepted only to get enough samples."""

    def samples(each: Integration) -> float:
        return wanted.duration_s / each.step_s

    covering = [each for each in offered if samples(each) <= memory - SPARE_SAMPLES + 1e-9]
    filled = [each for each in covering if each.aperture_s >= 0.85 * each.step_s]
    if ample := [each for each in filled if samples(each) >= wanted.samples]:
        return ample[-1]
    return filled[0] if filled and samples(filled[0]) >= _ENOUGH_SAMPLES else covering[0]


class Multimeter(ScpiMeter):
    valid_options: ClassVar[dict[str, Option]] = MULTIMETER_OPTIONS
    data: ClassVar[MultimeterData]

    @property
    def _function(self) -> str:
        return "CURR" if self._shunt_ohm is None else "VOLT"

    @property
    def _units_per_amp(self) -> float:
        return self._shunt_ohm or 1.0

    @property
    def _widest_range(self) -> Range:
        """Of the current ranges, the one with the least burden."""
        return self.data.ranges(self._function)[-1]

    def _range_for(self, peak_a: float) -> Range:
        for each in self.data.ranges(self._function):
            holds = peak_a * self._units_per_amp <= each.full_scale * (1 + 1e-9)
            spares_supply = peak_a * each.burden_ohm <= self._options["max_burden_v"]
            if holds and (spares_supply or each is self._widest_range):
                return each
        raise self._no_range(peak_a, each.full_scale / self._units_per_amp)

    def _range_settings(self, chosen: Range) -> dict[str, Value]:
        """The range goes first, so that the circuit never sees one that autoranging chose."""
        return {
            f"{self._function}:DC:RANG": float(chosen.full_scale),
            f"{self._function}:DC:RANG:AUTO": 0,
            "FUNC": f'"{self._function}"',
        }

    def _samples_for(self, wanted: Acquisition, step_s: float) -> int:
        return min(math.ceil(wanted.duration_s / step_s) + SPARE_SAMPLES, self.data.memory)

    def _settings(self, chosen: Range, step_s: float, aperture_s: float, samples: int) -> Settings:
        return Settings(
            range_a=chosen.full_scale / self._units_per_amp,
            step_s=step_s,
            aperture_s=aperture_s,
            samples=samples,
            burden_ohm=self._shunt_ohm or chosen.burden_ohm,
            accuracy=Accuracy(
                chosen.gain,
                chosen.offset / self._units_per_amp,
                self.data.time_base,
                start_s=self.data.longest_latency_s / 2,
                burden=0.0 if self._shunt_ohm else chosen.burden_tolerance,
            ),
            details=self._scpi.snapshot(),
        )

    def _ascii_readings(self, reply: str, count: int) -> NDArray[Any]:
        """Readings have a fixed width, so a character lost on the link shows in the length."""
        if len(reply) + 1 != count * READING_BYTES:
            raise BadRecord(f"the {self.title} sent {len(reply)} characters for {count} readings")
        try:
            return np.array(reply.split(","), np.float64).reshape(count)
        except ValueError:
            raise self._scpi.unreadable(reply) from None

    def _record(self, readings: NDArray[Any], settings: Settings) -> Record:
        with np.errstate(invalid="ignore"):
            largest = float(np.abs(readings).max())
        if math.isclose(largest, OVERLOAD, rel_tol=1e-4):
            raise self._overload(settings)
        if not largest <= 1.25 * settings.range_a * self._units_per_amp:
            raise BadRecord(f"the {self.title} sent {largest:g}, which is not a possible reading")
        current = (readings / self._units_per_amp).astype(np.float32)
        start_s = settings.accuracy.start_s + settings.aperture_s / 2
        return Record(current, None, settings.step_s, settings.aperture_s, start_s)
