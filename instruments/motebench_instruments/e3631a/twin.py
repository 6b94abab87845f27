"""An E3631A with the load on one output, as its User's Guide describes it."""

from motebench_instruments.e3631a.datasheet import OUTPUTS, READING_S
from motebench_instruments.virtual.parser import Count, Number, Setting, Switch, command
from motebench_instruments.virtual.scpi import GPIB, ScpiTwin

_NAMES = list(OUTPUTS)
_LEVEL = "[:LEVel][:IMMediate][:AMPLitude]"
_SETTINGS: dict[str, Setting] = {
    "INSTrument:NSELect": Count(1, 1, len(OUTPUTS)),
    "OUTPut[:STATe]": Switch(False),
}


class E3631ATwin(ScpiTwin):
    identity = "HEWLETT-PACKARD,E3631A,VIRTUAL,2.1-5.0-1.0"
    settings = _SETTINGS
    faults = frozenset({"current_limit"})
    speed = GPIB
    has_rs232 = True
    output_v = 0.0
    in_current_limit = False

    def reset(self) -> None:
        super().reset()
        self._volts = dict.fromkeys(OUTPUTS, 0.0)
        self._limits_a = {"P6V": 5.0, "P25V": 1.0}
        self.changed("OUTP")

    def changed(self, header: str) -> None:
        volts = self._terminal_v(self.options["output"])
        if volts != self.output_v:
            self.output_v = volts
            self.probe.wires.set_power(volts)

    @property
    def _selected(self) -> str:
        return _NAMES[int(self["INST:NSEL"]) - 1]

    def _terminal_v(self, name: str) -> float:
        is_on = self["OUTP"] and self._volts[name]
        return self._with_error(self._volts[name], name, "programming") if is_on else 0.0

    def _with_error(self, volts: float, name: str, use: str) -> float:
        gain = self.probe.error(f"{name} {use} gain", OUTPUTS[name].gain)
        return volts * (1 + gain) + self.probe.error(f"{name} {use} offset", OUTPUTS[name].offset_v)

    @command(f"[SOURce]:VOLTage{_LEVEL}")
    def _set_volts(self, text: str) -> None:
        self._volts[self._selected] = Number(0, 0, OUTPUTS[self._selected].most_v).read(text)
        self.changed("VOLT")

    @command(f"[SOURce]:VOLTage{_LEVEL}?")
    def _show_volts(self) -> str:
        return f"{self._volts[self._selected]:+.8E}"

    @command(f"[SOURce]:CURRent{_LEVEL}")
    def _set_limit(self, text: str) -> None:
        self._limits_a[self._selected] = Number(1, 0, OUTPUTS[self._selected].most_a).read(text)

    @command(f"[SOURce]:CURRent{_LEVEL}?")
    def _show_limit(self) -> str:
        return f"{self._limits_a[self._selected]:+.8E}"

    @command("MEASure[:VOLTage][:DC]?")
    def _measure_volts(self) -> str:
        self.require_remote()
        self.clock.sleep(READING_S)
        name = self._selected
        volts = self._with_error(self._terminal_v(name), name, "read-back")
        return f"{round(volts / OUTPUTS[name].resolution_v) * OUTPUTS[name].resolution_v:+.8E}"

    @command("STATus:QUEStionable:INSTrument:ISUMmary1:CONDition?")
    @command("STATus:QUEStionable:INSTrument:ISUMmary2:CONDition?")
    def _regulation(self) -> str:
        limited, self.in_current_limit = self.in_current_limit, False
        return "+0" if not self["OUTP"] else "+1" if limited else "+2"
