"""After INIT a 34401A answers nothing until it is done, so it cannot be polled."""

from typing import ClassVar

from motebench_instruments.agilent_34401a.datasheet import DATA, NPLCS, SET_UP_S, integrations
from motebench_instruments.errors import LinkLost
from motebench_instruments.interfaces import Acquisition, Record, Settings
from motebench_instruments.options import OneOf, Option
from motebench_instruments.scpi.link import SERIAL_OPTIONS
from motebench_instruments.scpi.multimeter import (
    MULTIMETER_OPTIONS,
    READING_BYTES,
    SPARE_SAMPLES,
    Multimeter,
    choose_integration,
)

_BITS_PER_BYTE = 11
_CYCLES_TIMED = 30


class Agilent34401A(Multimeter):
    title = "34401A"
    models = r"^[^,]*,\s*34401A"
    data = DATA
    triggers_on_falling_edge_only = True
    valid_options: ClassVar[dict[str, Option]] = {
        **MULTIMETER_OPTIONS,
        **SERIAL_OPTIONS,
        "nplc": OneOf(None, NPLCS),
        "line_hz": OneOf(None, (50, 60)),
    }

    def _learn_abilities(self) -> None:
        offered = integrations(self._options["line_hz"] or self._time_the_mains())
        self._offered = [each for each in offered if self._options["nplc"] in (None, each.nplc)]
        self.shortest_step_s = self._offered[0].step_s
        self.longest_record_s = self._offered[-1].step_s * (DATA.memory - SPARE_SAMPLES)

    def _time_the_mains(self) -> int:
        """The meter follows the mains but cannot say which. A wrong guess is a fifth off."""
        self._reset()
        self._scpi.apply({f"{self._function}:DC:NPLC": 1.0, "TRIG:SOUR": "IMM"})
        cycle_s = (self._time_readings(1 + _CYCLES_TIMED) - self._time_readings(1)) / _CYCLES_TIMED
        return 50 if cycle_s > 1 / 55 else 60

    def _time_readings(self, count: int) -> float:
        self._scpi.apply({"SAMP:COUN": count})
        began = self._clock.now()
        self._link.query("INIT;*OPC?", extra_s=1)
        return self._clock.now() - began

    def _reset(self) -> None:
        super()._reset()
        self._scpi.apply(self._range_settings(self._widest_range))
        # The display and autozero slow the readings, and a trigger delay precedes every one.
        self._scpi.apply({"ZERO:AUTO": 0, "DISP": 0, "TRIG:DEL": 0.0, "TRIG:COUN": 1})

    def _configure(self, acquisition: Acquisition) -> Settings:
        chosen = self._range_for(acquisition.peak_a)
        integration = choose_integration(self._offered, acquisition, DATA.memory)
        samples = self._samples_for(acquisition, integration.step_s)
        self._scpi.apply(self._range_settings(chosen))
        self._scpi.apply({f"{self._function}:DC:NPLC": float(integration.nplc)})
        self._scpi.apply({"TRIG:SOUR": "EXT" if acquisition.on_marker else "IMM"})
        self._scpi.apply({"SAMP:COUN": samples})
        return self._settings(chosen, integration.step_s, integration.aperture_s, samples)

    def _arm(self, acquisition: Acquisition, settings: Settings) -> None:
        self._link.write("INIT")
        self._clock.sleep(1.25 * SET_UP_S + self._transfer_s(len("INIT\n")))

    def _fetch(self, acquisition: Acquisition, settings: Settings, armed_at: float) -> Record:
        record_s = acquisition.wait_s + 1.25 * settings.samples * settings.step_s
        transfer_s = 1.25 * self._transfer_s(settings.samples * READING_BYTES)
        try:
            reply = self._link.query("FETC?", extra_s=record_s + transfer_s)
        except LinkLost:
            # Reconnecting sends a device clear, which ends the wait and keeps the readings.
            if self._scpi.integer("DATA:POIN?") == 0:
                raise self._no_trigger(acquisition) from None
            raise
        readings = self._ascii_readings(reply, settings.samples)
        self._scpi.check_undisturbed()
        return self._record(readings, settings)

    def _transfer_s(self, size: int) -> float:
        return float(size * _BITS_PER_BYTE / self._options["baud"]) if self._link.rs232 else 0.0

    def _parting_commands(self) -> list[str]:
        widest = f"{self._function}:DC:RANG {self._widest_range.full_scale:g}"
        return [widest, "TRIG:SOUR IMM", "SAMP:COUN 1", "ZERO:AUTO 1", "DISP 1"]
