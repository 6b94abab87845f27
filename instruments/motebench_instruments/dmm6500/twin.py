"""A DMM6500's digitizer, default buffer and trigger model, in its SCPI command set."""

import numpy as np

from motebench_instruments.dmm6500 import datasheet
from motebench_instruments.dmm6500.datasheet import DATA, FASTEST_RATE, SLOWEST_RATE
from motebench_instruments.virtual.multimeter import Burst, MultimeterTwin, range_setting
from motebench_instruments.virtual.parser import Choice, Count, Number, ScpiError, Setting, command

_BUFFER = Choice("DEFBUFFER1", quoted=True)
_BLOCK = Count(1, 1, 63)
_SET_UP_S = 0.5e-3
_GAP_S = 0.021


class _Aperture(Number):
    def read(self, text: str) -> float:
        return 0 if text.upper() == "AUTO" else super().read(text)

    def show(self, value: float) -> str:
        return super().show(value) if value else "AUTO"


def _settings() -> dict[str, Setting]:
    settings: dict[str, Setting] = {
        "[SENSe]:DIGitize:FUNCtion[:ON]": Choice("NONE", "VOLTage", "CURRent", quoted=True),
        "TRIGger:EXTernal:IN:EDGE": Choice("FALLing", "RISing"),
        "FORMat[:DATA]": Choice("ASCii", "REAL", "SREal"),
        "FORMat:BORDer": Choice("SWAPped", "NORMal"),
    }
    for function, ranges in (("CURRent", DATA.current_ranges), ("VOLTage", DATA.voltage_ranges)):
        node = f"[SENSe]:DIGitize:{function}"
        settings[f"{node}:RANGe[:UPPer]"] = range_setting(ranges)
        settings[f"{node}:SRATe"] = Count(FASTEST_RATE, SLOWEST_RATE, FASTEST_RATE)
        settings[f"{node}:APERture"] = _Aperture(0, 0, 1e-3)
    return settings


class DMM6500Twin(MultimeterTwin):
    identity = "KEITHLEY INSTRUMENTS,MODEL DMM6500,VIRTUAL,1.7.12b"
    settings = _settings()
    data = DATA
    faults = MultimeterTwin.faults | {"gap"}
    no_error = '0,"No error;0;0 0"'
    language = "SCPI"

    def reset(self) -> None:
        super().reset()
        self._capacity = 100_000
        self._waits, self._count = False, 0

    def function(self) -> str:
        return "CURR" if self["DIG:FUNC"] == "CURR" else "VOLT"

    def full_scale(self) -> float:
        return float(self[f"DIG:{self.function()}:RANG"])

    @command("*LANG?")
    def _language(self) -> str:
        return self.language

    @command("ROUTe:TERMinals?")
    def _terminals(self) -> str:
        return "REAR" if self.options["rear"] else "FRON"

    @command("TRACe:POINts")
    def _set_capacity(self, size: str, buffer: str = '"defbuffer1"') -> None:
        _BUFFER.read(buffer)
        self._capacity = Count(100_000, 10, DATA.memory).read(size)

    @command("TRACe:FILL:MODE")
    def _set_fill_mode(self, mode: str, buffer: str = '"defbuffer1"') -> None:
        _BUFFER.read(buffer)
        Choice("CONTinuous", "ONCE").read(mode)

    @command("TRIGger:LOAD")
    def _load(self, template: str) -> None:
        Choice("EMPTY", quoted=True).read(template)
        self._waits, self._count = False, 0

    @command("TRIGger:BLOCk:BUFFer:CLEar")
    def _clear_block(self, block: str, buffer: str = '"defbuffer1"') -> None:
        _BLOCK.read(block)
        _BUFFER.read(buffer)

    @command("TRIGger:BLOCk:WAIT")
    def _wait_block(self, block: str, event: str, clear: str = "NEV") -> None:
        _BLOCK.read(block)
        Choice("EXTernal").read(event)
        Choice("NEVer", "ENTer").read(clear)
        self._waits = True

    @command("TRIGger:BLOCk:MDIGitize")
    def _digitize_block(self, block: str, buffer: str = '"defbuffer1"', count: str = "1") -> None:
        _BLOCK.read(block)
        _BUFFER.read(buffer)
        self._count = Count(1, 1, DATA.memory).read(count)

    @command("INITiate[:IMMediate]")
    def _initiate(self) -> None:
        self.start_record()
        if not self._count or self["DIG:FUNC"] == "NONE":
            raise ScpiError(-221, "Settings conflict")
        self._step_s = 1 / self[f"DIG:{self.function()}:SRAT"]
        aperture_s = min(self[f"DIG:{self.function()}:APER"] or self._step_s, self._step_s)
        noise = datasheet.noise_of_aperture(aperture_s)
        rising = self["TRIG:EXT:IN:EDGE"] == "RIS" if self._waits else None
        self.initiate(Burst(0, self._step_s, aperture_s, self._count, noise), rising, _SET_UP_S)

    @command("ABORt")
    def _abort(self) -> None:
        if self.is_busy():
            self.probe.disarm()

    @command("TRIGger:STATe?")
    def _state(self) -> str:
        state = "IDLE"
        if self.is_busy():
            is_ready = self.clock.now() >= (self.probe.ready_at or 0)
            state = "WAITING" if is_ready and self.finishes_at() is None else "RUNNING"
        return f"{state};{state};0"

    @command("TRACe:ACTual?")
    def _actual(self, buffer: str = '"defbuffer1"') -> str:
        _BUFFER.read(buffer)
        held = min(self.readings_taken(), self._capacity)
        return str(held // 2 if self.probe.has("short_record") else held)

    @command("TRACe:DATA?")
    def _data(self, first: str, last: str, buffer: str = '"defbuffer1"', *elements: str) -> bytes:
        readings = self.readings()
        index = Count(1, 1, int(self._actual(buffer)))
        rows = np.arange(index.read(first) - 1, index.read(last))
        gap_s = _GAP_S * self.probe.has("gap") * (rows > len(readings) // 2)
        columns = {"READ": readings[rows], "REL": rows * self._step_s + gap_s}
        names = [Choice("READing", "RELative").read(each) for each in elements or ["READ"]]
        values = np.column_stack([columns[name] for name in names]).ravel()
        if self["FORM"] == "ASC":
            return self.spoiled(b",".join(b"%.6E" % each for each in values.tolist()))
        order, size = "<" if self["FORM:BORD"] == "SWAP" else ">", 4 if self["FORM"] == "SRE" else 8
        return self.spoiled(b"#0" + values.astype(f"{order}f{size}").tobytes())
