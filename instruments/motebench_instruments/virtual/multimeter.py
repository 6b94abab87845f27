"""The trigger system and converter that the multimeter twins share."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from motebench_instruments.ranges import Range
from motebench_instruments.scpi.multimeter import (
    NOT_A_NUMBER,
    OVERLOAD,
    Integration,
    MultimeterData,
)
from motebench_instruments.virtual.parser import (
    Choice,
    Count,
    Number,
    ScpiError,
    Setting,
    Switch,
    command,
)
from motebench_instruments.virtual.probe import Floats, quantise
from motebench_instruments.virtual.scpi import MeterTwin

_OVER_RANGE = 1.2
_AUTOMATIC_DELAY_S = 1e-3


class Burst(NamedTuple):
    """The readings that follow one trigger."""

    delay_s: float
    step_s: float
    aperture_s: float
    samples: int
    noise: float  # rms, as a fraction of the range


def range_setting(ranges: Sequence[Range]) -> Number:
    scales = [each.full_scale for each in ranges]
    return Number(scales[-1], 0, scales[-1], scales)


class MultimeterTwin(MeterTwin):
    data: ClassVar[MultimeterData]
    faults = MeterTwin.faults | {"not_a_number"}

    def function(self) -> str:
        """`CURR` or `VOLT`."""
        raise NotImplementedError

    def full_scale(self) -> float:
        raise NotImplementedError

    @property
    def burden_ohm(self) -> float:
        if self.probe.shunt_ohm:
            return self.probe.shunt_ohm
        used = self._range() if self.function() == "CURR" else self.data.current_ranges[-1]
        error = self.probe.error(f"{used.full_scale} A burden", used.burden_tolerance)
        return used.burden_ohm * (1 + error)

    def initiate(self, burst: Burst, rising: bool | None, set_up_s: float = 0.0) -> None:
        """Wait for that edge at the trigger input; with None, start at once."""
        pace = 1 + self.probe.error("time base", self.data.time_base)
        latency_s = self.probe.random.uniform(0, self.data.longest_latency_s)
        self.burst = burst._replace(
            delay_s=burst.delay_s + latency_s,
            step_s=burst.step_s * pace,
            aperture_s=burst.aperture_s * pace,
        )
        self._readings: Floats | None = None
        self.probe.arm(self.clock.now() + set_up_s, rising)
        if rising is None:
            self.probe.force_trigger()

    def finishes_at(self) -> float | None:
        triggered_at = self.probe.triggered_at()
        if triggered_at is None:
            return None
        return triggered_at + self.burst.delay_s + self.burst.samples * self.burst.step_s

    def is_busy(self) -> bool:
        if self.probe.ready_at is None:
            return False
        finishes_at = self.finishes_at()
        return finishes_at is None or self.clock.now() < finishes_at - 1e-9

    def readings_taken(self) -> int:
        finishes_at = self.finishes_at()
        if finishes_at is None:
            return 0
        left = np.ceil(max(0, finishes_at - self.clock.now() - 1e-9) / self.burst.step_s)
        return max(0, self.burst.samples - int(left))

    def readings(self) -> Floats:
        triggered_at = self.probe.triggered_at()
        if triggered_at is None or self.is_busy():
            raise ScpiError(-230, "Data stale")
        if self._readings is None:
            self._readings = self._convert(triggered_at)
        return self._readings

    def _convert(self, triggered_at: float) -> Floats:
        burst, used = self.burst, self._range()
        first_s = triggered_at + burst.delay_s + burst.aperture_s / 2
        signal = self.probe.mean_current(first_s, burst.step_s, burst.samples, burst.aperture_s)
        is_wired = (self.function() == "VOLT") == bool(self.probe.shunt_ohm)
        signal *= (self.probe.shunt_ohm or 1.0) * is_wired
        name, noise = f"{used.full_scale} {self.function()}", burst.noise * used.full_scale
        readings = quantise(self.probe.distort(signal, name, used.gain, used.offset, noise), noise)
        readings[np.abs(readings) > _OVER_RANGE * used.full_scale] = OVERLOAD
        if self.probe.strikes("not_a_number"):
            readings[len(readings) // 2] = NOT_A_NUMBER
        return readings

    def _range(self) -> Range:
        ranges = self.data.ranges(self.function())
        return next(each for each in ranges if each.full_scale == self.full_scale())


def agilent_settings(data: MultimeterData, nplcs: Sequence[float]) -> dict[str, Setting]:
    """The command tree that began with the 34401A."""
    settings: dict[str, Setting] = {
        "[SENSe]:FUNCtion[:ON]": Choice("VOLTage[:DC]", "CURRent[:DC]", quoted=True),
        "TRIGger:SOURce": Choice("IMMediate", "EXTernal"),
        "TRIGger:DELay": Number(0, 0, 3600),
        "TRIGger:DELay:AUTO": Switch(True),
        "TRIGger:COUNt": Count(1, 1, 1),
        "SAMPle:COUNt": Count(1, 1, 50_000),
        "DISPlay[:STATe]": Switch(True),
    }
    for function, ranges in (("CURRent", data.current_ranges), ("VOLTage", data.voltage_ranges)):
        settings[f"[SENSe]:{function}[:DC]:RANGe"] = range_setting(ranges)
        settings[f"[SENSe]:{function}[:DC]:RANGe:AUTO"] = Switch(True)
        settings[f"[SENSe]:{function}[:DC]:NPLCycles"] = Number(10, 0, nplcs[-1], nplcs)
    return settings


class AgilentTwin(MultimeterTwin):
    faults = MultimeterTwin.faults | {"autorange"}

    def function(self) -> str:
        return str(self["FUNC"])

    def full_scale(self) -> float:
        return float(self[f"{self.function()}:RANG"])

    def changed(self, header: str) -> None:
        if f"{header}:AUTO" in self.values:
            self.values[f"{header}:AUTO"] = False

    def start_record(self) -> None:
        super().start_record()
        if self.probe.strikes("autorange"):
            self.values[f"{self.function()}:RANG:AUTO"] = True

    def untimed_burst(self, offered: Sequence[Integration], autozero: bool) -> Burst:
        """The trigger delay comes before every reading, and autozero adds one of its own."""
        used = next(each for each in offered if each.nplc == self[f"{self.function()}:NPLC"])
        delay_s = _AUTOMATIC_DELAY_S if self["TRIG:DEL:AUTO"] else self["TRIG:DEL"]
        step_s = delay_s + used.step_s * (1 + autozero)
        return Burst(delay_s, step_s, used.aperture_s, self["SAMP:COUN"], used.noise)

    def ascii_readings(self) -> bytes:
        return b",".join(b"%+.8E" % each for each in self.shortened(self.readings()).tolist())

    def wait_until_idle(self) -> bool:
        """False if the client's patience ends first."""
        while self.is_busy() and (now := self.clock.now()) < self.deadline:
            until = self.finishes_at() or now + max(1e-3, (now - (self.probe.ready_at or 0)) / 10)
            self.clock.sleep(min(until, self.deadline + 1e-9) - now)
        return not self.is_busy()

    @command("CONFigure:CURRent[:DC]")
    def _configure_current(self, full_scale: str = "", resolution: str = "") -> None:
        self._configure("CURR", full_scale)

    @command("CONFigure[:VOLTage][:DC]")
    def _configure_voltage(self, full_scale: str = "", resolution: str = "") -> None:
        self._configure("VOLT", full_scale)

    def _configure(self, function: str, full_scale: str) -> None:
        """Also puts the trigger, count and autozero settings back to their defaults."""
        display = self["DISP"]
        self.reset()
        self.values |= {"FUNC": function, "DISP": display}
        if full_scale:
            self.handle(f"{function}:RANG", (full_scale,))

    @command("DATA:POINts?")
    def _points(self) -> str:
        return f"{min(self.readings_taken(), self.data.memory):+d}"

    @command("READ?")
    def _read(self) -> str | bytes | None:
        self.require_remote()
        self.handle("INIT", ())
        return self.handle("FETC?", ())
