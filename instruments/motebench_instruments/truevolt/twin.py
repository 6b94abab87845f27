"""A 34461A and a 34465A with digitizing, as the Truevolt Operating and Service Guide has them."""

from motebench_instruments.agilent_34401a.datasheet import NPLCS, integrations
from motebench_instruments.scpi.multimeter import MultimeterData
from motebench_instruments.truevolt import datasheet
from motebench_instruments.virtual.multimeter import AgilentTwin, Burst, agilent_settings
from motebench_instruments.virtual.parser import Choice, Number, ScpiError, Setting, Switch, command
from motebench_instruments.virtual.scpi import Silence, definite_block

_LINE_HZ = 60
_SET_UP_S = 0.5e-3
_MEASURING = 1 << 4
_FUNCTIONS = ("[SENSe]:CURRent[:DC]", "[SENSe]:VOLTage[:DC]")


def _common_settings(data: MultimeterData) -> dict[str, Setting]:
    settings = agilent_settings(data, NPLCS) | {"TRIGger:SLOPe": Choice("NEGative", "POSitive")}
    return settings | {f"{function}:ZERO:AUTO": Switch(True) for function in _FUNCTIONS}


def _digitizer_settings() -> dict[str, Setting]:
    settings: dict[str, Setting] = {
        "SAMPle:SOURce": Choice("IMMediate", "TIMer"),
        "SAMPle:TIMer": Number(1, datasheet.SHORTEST_APERTURE_S, 3600),
        "FORMat:BORDer": Choice("NORMal", "SWAPped"),
    }
    for function in _FUNCTIONS:
        settings[f"{function}:APERture"] = Number(0.1, datasheet.SHORTEST_APERTURE_S, 1)
        settings[f"{function}:APERture:ENABled"] = Switch(False)
    return settings


class _TruevoltTwin(AgilentTwin):
    faults = AgilentTwin.faults | {"memory_overflow"}
    _condition = _events = 0

    def planned_burst(self) -> Burst:
        return self.untimed_burst(integrations(_LINE_HZ), self[f"{self.function()}:ZERO:AUTO"])

    def formatted_readings(self) -> bytes:
        return self.ascii_readings()

    @command("INITiate[:IMMediate]")
    def _initiate(self) -> None:
        if self.is_busy():
            raise ScpiError(-213, "INIT ignored")
        self.start_record()
        overflows = self["SAMP:COUN"] > self.data.memory or self.probe.strikes("memory_overflow")
        self._condition = datasheet.MEMORY_OVERFLOW * overflows
        self._events |= datasheet.TIMER_NOT_MET * self.probe.strikes("gap")
        rising = self["TRIG:SLOP"] == "POS" if self["TRIG:SOUR"] == "EXT" else None
        self.initiate(self.planned_burst(), rising, _SET_UP_S)

    @command("ABORt")
    def _abort(self) -> None:
        if self.is_busy():
            self.probe.disarm()

    @command("FETCh?")
    def _fetch(self) -> bytes:
        if not self.wait_until_idle():
            raise Silence
        return self.spoiled(self.formatted_readings())

    @command("STATus:OPERation:CONDition?")
    def _operation(self) -> str:
        if not self.is_busy() or self.clock.now() < (self.probe.ready_at or 0):
            return "+0"
        return f"{_MEASURING if self.finishes_at() else datasheet.WAITING_FOR_TRIGGER:+d}"

    @command("STATus:QUEStionable:CONDition?")
    def _questionable_condition(self) -> str:
        return f"{self._condition:+d}"

    @command("STATus:QUEStionable[:EVENt]?")
    def _questionable_events(self) -> str:
        events, self._events = self._events, 0
        return f"{events:+d}"

    @command("SYSTem:LFRequency?")
    def _line_frequency(self) -> str:
        return f"{_LINE_HZ:+d}"


class Keysight34461ATwin(_TruevoltTwin):
    identity = "Keysight Technologies,34461A,VIRTUAL,A.03.01-03.15-03.01-00.52-04-02"
    data = datasheet.DATA_34461A
    settings = _common_settings(data)


class Keysight34465ATwin(_TruevoltTwin):
    identity = "Keysight Technologies,34465A,VIRTUAL,A.03.01-03.15-03.01-00.52-02-02"
    data = datasheet.DATA_34465A
    settings = _common_settings(data) | _digitizer_settings()
    faults = _TruevoltTwin.faults | {"gap"}

    def reset(self) -> None:
        super().reset()
        self._is_binary = False

    def planned_burst(self) -> Burst:
        burst = self._fastest_burst()
        if self["SAMP:SOUR"] != "TIM":
            return burst
        self._events |= datasheet.TIMER_NOT_MET * (self["SAMP:TIM"] < burst.step_s * (1 - 1e-6))
        return burst._replace(step_s=max(self["SAMP:TIM"], burst.step_s))

    def _fastest_burst(self) -> Burst:
        burst, function = super().planned_burst(), self.function()
        if not self[f"{function}:APER:ENAB"]:
            return burst
        aperture_s = self[f"{function}:APER"]
        step_s = aperture_s * (1 + self[f"{function}:ZERO:AUTO"])
        noise = datasheet.noise_of_aperture(aperture_s)
        return burst._replace(step_s=step_s, aperture_s=aperture_s, noise=noise)

    def formatted_readings(self) -> bytes:
        if not self._is_binary:
            return self.ascii_readings()
        dtype = "<f8" if self["FORM:BORD"] == "SWAP" else ">f8"
        return definite_block(self.shortened(self.readings()).astype(dtype).tobytes())

    @command("SAMPle:TIMer?")
    def _timer(self, limit: str = "") -> str:
        is_least = limit.upper().startswith("MIN")
        return f"{self._fastest_burst().step_s if is_least else self['SAMP:TIM']:+.8E}"

    @command("FORMat[:DATA]")
    def _set_format(self, kind: str, length: str = "") -> None:
        self._is_binary = Choice("ASCii", "REAL").read(kind) == "REAL"

    @command("FORMat[:DATA]?")
    def _show_format(self) -> str:
        return "REAL,64" if self._is_binary else "ASC,9"
