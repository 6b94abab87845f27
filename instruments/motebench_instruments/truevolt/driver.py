"""For the commands, see the Truevolt Operating and Service Guide."""

from abc import abstractmethod
from typing import Any, ClassVar

from numpy.typing import NDArray

from motebench_instruments.agilent_34401a.datasheet import NPLCS, integrations
from motebench_instruments.errors import BadRecord
from motebench_instruments.interfaces import Acquisition, Record, Settings
from motebench_instruments.options import OneOf, Option
from motebench_instruments.ranges import at_least, ladder
from motebench_instruments.scpi.multimeter import (
    MULTIMETER_OPTIONS,
    SPARE_SAMPLES,
    Multimeter,
    choose_integration,
)
from motebench_instruments.truevolt import datasheet

_APERTURES_S = ladder((1, 1.2, 1.6, 2, 3, 4, 5, 6, 8), 20e-6, 1)  # all multiples of 2 µs


class _Truevolt(Multimeter):
    @abstractmethod
    def _set_timing(self, acquisition: Acquisition) -> tuple[float, float]:
        """Return the step and the aperture."""

    @abstractmethod
    def _read_memory(self, count: int) -> NDArray[Any]: ...

    def _reset(self) -> None:
        super()._reset()
        self._scpi.apply(self._range_settings(self._widest_range))
        self._scpi.apply(
            {
                f"{self._function}:DC:ZERO:AUTO": 0,
                "TRIG:SLOP": "POS",
                "TRIG:DEL": 0.0,
                "TRIG:COUN": 1,
            }
        )

    def _configure(self, acquisition: Acquisition) -> Settings:
        chosen = self._range_for(acquisition.peak_a)
        self._scpi.apply(self._range_settings(chosen))
        step_s, aperture_s = self._set_timing(acquisition)
        samples = self._samples_for(acquisition, step_s)
        self._scpi.apply({"TRIG:SOUR": "EXT" if acquisition.on_marker else "IMM"})
        self._scpi.apply({"SAMP:COUN": samples})
        return self._settings(chosen, step_s, aperture_s, samples)

    def _arm(self, acquisition: Acquisition, settings: Settings) -> None:
        self._link.query(":STAT:QUES:EVEN?")  # reading the register clears it
        self._link.write(":INIT")
        now = self._clock.now()
        if acquisition.on_marker and not self._poll(self._is_waiting, now, now + 2):
            raise BadRecord(f"the {self.title} did not get ready for a trigger")

    def _is_waiting(self) -> bool:
        return bool(self._scpi.integer(":STAT:OPER:COND?") & datasheet.WAITING_FOR_TRIGGER)

    def _fetch(self, acquisition: Acquisition, settings: Settings, armed_at: float) -> Record:
        def is_full() -> bool:
            return self._scpi.integer(":DATA:POIN?") >= settings.samples

        finished = self._await_record(is_full, acquisition, settings, armed_at)
        self._scpi.check_undisturbed()
        if not finished:
            raise self._no_trigger(acquisition)
        readings = self._read_memory(settings.samples)
        status = self._scpi.integer(":STAT:QUES:COND?") | self._scpi.integer(":STAT:QUES:EVEN?")
        if status & datasheet.MEMORY_OVERFLOW:
            raise BadRecord(f"the {self.title} overwrote readings in its memory")
        if status & datasheet.TIMER_NOT_MET:
            raise BadRecord(f"the {self.title} did not keep up with its sample timer")
        self._scpi.check_no_errors()
        return self._record(readings, settings)

    def _parting_commands(self) -> list[str]:
        widest = f"{self._function}:DC:RANG {self._widest_range.full_scale:g}"
        return ["ABOR", widest, "TRIG:SOUR IMM", "SAMP:COUN 1", f"{self._function}:DC:ZERO:AUTO 1"]


class Keysight34465A(_Truevolt):
    title = "34465A"
    models = r"^[^,]*,\s*34465A"
    data = datasheet.DATA_34465A
    longest_record_s = _APERTURES_S[-1] * (data.memory - SPARE_SAMPLES)

    def _learn_abilities(self) -> None:
        """The shortest aperture is ten times longer on a unit without the digitizing option."""
        shortest_s = self._scpi.number(f":{self._function}:DC:APER? MIN")
        self.shortest_step_s = at_least(_APERTURES_S, shortest_s)

    def _reset(self) -> None:
        super()._reset()
        self._scpi.apply({"SAMP:SOUR": "TIM", "FORM:DATA": "REAL", "FORM:BORD": "SWAP"})

    def _set_timing(self, acquisition: Acquisition) -> tuple[float, float]:
        samples = min(acquisition.samples, self.data.memory - SPARE_SAMPLES)
        wanted_s = max(acquisition.duration_s / samples, self.shortest_step_s)
        header = f"{self._function}:DC:APER"
        aperture = {header: at_least(_APERTURES_S, wanted_s), f"{header}:ENAB": 1}
        if not self._scpi.holds(aperture):
            self._scpi.apply(aperture)
            self._scpi.forget(["SAMP:TIM"])
            self._scpi.apply({"SAMP:TIM": self._scpi.number(":SAMP:TIM? MIN")})
        return self._scpi.held("SAMP:TIM"), self._scpi.held(header)

    def _read_memory(self, count: int) -> NDArray[Any]:
        return self._scpi.array(self._link.query_block(":FETC?"), "<f8", count)


class Keysight34461A(_Truevolt):
    title = "34461A"
    models = r"^[^,]*,\s*34461A"
    data = datasheet.DATA_34461A
    valid_options: ClassVar[dict[str, Option]] = {**MULTIMETER_OPTIONS, "nplc": OneOf(None, NPLCS)}

    def _learn_abilities(self) -> None:
        offered = integrations(60 if self._scpi.integer(":SYST:LFR?") == 60 else 50)
        self._offered = [each for each in offered if self._options["nplc"] in (None, each.nplc)]
        self.shortest_step_s = self._offered[0].step_s
        self.longest_record_s = self._offered[-1].step_s * (self.data.memory - SPARE_SAMPLES)

    def _set_timing(self, acquisition: Acquisition) -> tuple[float, float]:
        integration = choose_integration(self._offered, acquisition, self.data.memory)
        self._scpi.apply({f"{self._function}:DC:NPLC": float(integration.nplc)})
        return integration.step_s, integration.aperture_s

    def _read_memory(self, count: int) -> NDArray[Any]:
        return self._ascii_readings(self._link.query(":FETC?"), count)
