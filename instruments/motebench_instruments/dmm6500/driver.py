"""For the SCPI commands, see the DMM6500 Reference Manual."""

from typing import ClassVar

from motebench_instruments.dmm6500.datasheet import DATA, FASTEST_RATE, SLOWEST_RATE
from motebench_instruments.errors import BadRecord, InstrumentError
from motebench_instruments.interfaces import Acquisition, Record, Settings
from motebench_instruments.options import OneOf, Option
from motebench_instruments.ranges import at_least, ladder
from motebench_instruments.scpi.multimeter import MULTIMETER_OPTIONS, SPARE_SAMPLES, Multimeter

_BUFFER = '"defbuffer1"'
_SMALLEST_BUFFER = 10
# Whole microseconds, so that the automatic aperture fills the step, and whole rates.
_STEPS_S = ladder((1, 2, 4, 5, 8), 1 / FASTEST_RATE, 1 / SLOWEST_RATE)


class DMM6500(Multimeter):
    title = "DMM6500"
    models = r"^KEITHLEY[^,]*,\s*(MODEL )?DMM6500"
    data = DATA
    valid_options: ClassVar[dict[str, Option]] = {
        **MULTIMETER_OPTIONS,
        "rear": OneOf(False, (False, True)),
    }
    shortest_step_s = _STEPS_S[0]
    longest_record_s = _STEPS_S[-1] * (DATA.memory - SPARE_SAMPLES)

    def _learn_abilities(self) -> None:
        if (language := self._link.query("*LANG?")) != "SCPI":
            raise InstrumentError(
                f"the DMM6500's command set is {language!r}: "
                "choose SCPI under MENU > System > Settings, and let it restart"
            )
        if self._link.query(":ROUT:TERM?").startswith("REAR") != self._options["rear"]:
            raise InstrumentError(
                "the DMM6500's TERMINALS switch does not match the option rear: "
                "press it, or change the option"
            )

    def _reset(self) -> None:
        super()._reset()
        self._trigger_model: tuple[bool, int] | None = None
        self._scpi.apply(
            {
                f"DIG:{self._function}:RANG": float(self._widest_range.full_scale),
                "DIG:FUNC": f'"{self._function}"',
                "TRIG:EXT:IN:EDGE": "RIS",
                "FORM:DATA": "SRE",
                "FORM:BORD": "SWAP",
            }
        )

    def _configure(self, acquisition: Acquisition) -> Settings:
        chosen, node = self._range_for(acquisition.peak_a), f"DIG:{self._function}"
        wanted = min(acquisition.samples, DATA.memory - SPARE_SAMPLES)
        rate = round(1 / at_least(_STEPS_S, acquisition.duration_s / wanted))
        self._scpi.apply({f"{node}:RANG": float(chosen.full_scale)})
        self._scpi.apply({f"{node}:SRAT": rate, f"{node}:APER": "AUTO"})
        step_s = 1 / self._scpi.held(f"{node}:SRAT")
        samples = self._samples_for(acquisition, step_s)
        if self._trigger_model != (acquisition.on_marker, samples):
            self._load_trigger_model(acquisition.on_marker, samples)
        return self._settings(chosen, step_s, step_s, samples)

    def _load_trigger_model(self, on_marker: bool, samples: int) -> None:
        blocks = [("BUFF:CLE", _BUFFER), ("MDIG", f"{_BUFFER},{samples}")]
        if on_marker:
            blocks.insert(1, ("WAIT", "EXT,ENT"))  # ENT drops an edge that came earlier
        self._scpi.send(
            f"TRAC:POIN {max(samples, _SMALLEST_BUFFER)},{_BUFFER}",
            f"TRAC:FILL:MODE ONCE,{_BUFFER}",
            'TRIG:LOAD "Empty"',
            *(f"TRIG:BLOC:{kind} {number},{rest}" for number, (kind, rest) in enumerate(blocks, 1)),
        )
        self._trigger_model = on_marker, samples

    def _arm(self, acquisition: Acquisition, settings: Settings) -> None:
        self._link.write(":INIT")
        now = self._clock.now()
        if acquisition.on_marker and not self._poll(lambda: self._is("WAITING"), now, now + 2):
            raise BadRecord("the DMM6500 did not get ready for a trigger")

    def _is(self, state: str) -> bool:
        return self._link.query(":TRIG:STAT?").partition(";")[0] == state

    def _fetch(self, acquisition: Acquisition, settings: Settings, armed_at: float) -> Record:
        finished = self._await_record(lambda: self._is("IDLE"), acquisition, settings, armed_at)
        self._scpi.check_undisturbed()
        if not finished:
            raise self._no_trigger(acquisition)
        count = settings.samples
        if (held := self._scpi.integer(f":TRAC:ACT? {_BUFFER}")) != count:
            raise BadRecord(f"the DMM6500 holds {held} of {count} readings")
        payload = self._link.query_block(f":TRAC:DATA? 1,{count},{_BUFFER},READ", 4 * count)
        readings = self._scpi.array(payload, "<f4", count)
        self._check_no_gap(count, settings.step_s)
        self._scpi.check_no_errors()
        return self._record(readings, settings)

    def _check_no_gap(self, count: int, step_s: float) -> None:
        payload = self._link.query_block(f":TRAC:DATA? {count},{count},{_BUFFER},REL", 4)
        last_s, due_s = self._scpi.array(payload, "<f4", 1).item(), (count - 1) * step_s
        if not abs(last_s - due_s) <= step_s / 2 + 1.2e-7 * due_s:  # 32 bits hold seven digits
            raise BadRecord(f"the DMM6500's last reading came at {last_s:g} s, not {due_s:g} s")

    def _parting_commands(self) -> list[str]:
        return ["ABOR", f"DIG:{self._function}:RANG {self._widest_range.full_scale:g}"]
