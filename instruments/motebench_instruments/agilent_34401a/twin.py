"""A 34401A, as its User's Guide describes it. The mains is at 60 Hz unless `line_hz` says 50."""

from motebench_instruments.agilent_34401a.datasheet import DATA, NPLCS, SET_UP_S, integrations
from motebench_instruments.virtual.multimeter import AgilentTwin, agilent_settings
from motebench_instruments.virtual.parser import ScpiError, Switch, command
from motebench_instruments.virtual.scpi import GPIB, Silence


class _Autozero(Switch):
    def read(self, text: str) -> bool:
        return text.upper() != "ONCE" and super().read(text)


class Agilent34401ATwin(AgilentTwin):
    identity = "HEWLETT-PACKARD,34401A,VIRTUAL,11-5-2"
    settings = agilent_settings(DATA, NPLCS) | {"[SENSe]:ZERO:AUTO": _Autozero(True)}
    data = DATA
    speed = GPIB
    has_rs232 = True

    def device_clear(self) -> None:
        super().device_clear()
        if self.is_busy():
            self.probe.disarm()

    def handle(self, header: str, parameters: tuple[str, ...]) -> str | bytes | None:
        if not self.wait_until_idle():
            raise Silence
        return super().handle(header, parameters)

    @command("INITiate")
    def _initiate(self) -> None:
        if self["SAMP:COUN"] > DATA.memory:
            raise ScpiError(531, "Insufficient memory")
        self.start_record()
        burst = self.untimed_burst(integrations(self.options["line_hz"] or 60), self["ZERO:AUTO"])
        self.initiate(burst, False if self["TRIG:SOUR"] == "EXT" else None, SET_UP_S)

    @command("FETCh?")
    def _fetch(self) -> bytes:
        return self.spoiled(self.ascii_readings())
