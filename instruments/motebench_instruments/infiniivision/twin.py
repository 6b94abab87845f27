"""A DSO-X 3024T, as the InfiniiVision Programmer's Guide describes it."""

import numpy as np

from motebench_instruments.infiniivision.datasheet import DATA, MEASUREMENT_RECORD
from motebench_instruments.virtual.parser import Choice, Count, Number, Setting, Switch, command
from motebench_instruments.virtual.scope import ScopeTwin, Sweep, for_each_channel
from motebench_instruments.virtual.scpi import definite_block

_CHANNELS = ("CHANnel1", "CHANnel2", "CHANnel3", "CHANnel4")
_SETTINGS: dict[str, Setting] = {
    **for_each_channel(
        "CHANnel{}",
        {
            "DISPlay": Switch(False),
            "PROBe": Number(10, 0.1, 10_000),
            "COUPling": Choice("DC", "AC"),
            "BWLimit": Switch(False),
            "INVert": Switch(False),
            "SCALe": Number(5, 1e-3, 50),
            "OFFSet": Number(0, -200, 200),
        },
    ),
    "CHANnel1:DISPlay": Switch(True),
    "TIMebase:MODE": Choice("MAIN", "WINDow", "XY", "ROLL"),
    "TIMebase:REFerence": Choice("CENTer", "LEFT", "RIGHt"),
    "TIMebase:SCALe": Number(100e-6, 2e-9, 50),
    "TIMebase:POSition": Number(0, -500, 500),
    "ACQuire:TYPE": Choice("NORMal", "PEAK", "AVERage", "HRESolution"),
    "TRIGger:MODE": Choice("EDGE", "GLITch", "PATTern"),
    "TRIGger:SWEep": Choice("AUTO", "NORMal"),
    "TRIGger[:EDGE]:SOURce": Choice(*_CHANNELS, "EXTernal"),
    "TRIGger[:EDGE]:SLOPe": Choice("POSitive", "NEGative"),
    "TRIGger[:EDGE]:LEVel": Number(0, -30, 30),
    "WAVeform:SOURce": Choice(*_CHANNELS),
    "WAVeform:FORMat": Choice("BYTE", "WORD"),
    "WAVeform:UNSigned": Switch(True),
    "WAVeform:BYTeorder": Choice("MSBFirst", "LSBFirst"),
    "WAVeform:POINts": Count(1000, 100, MEASUREMENT_RECORD),
    "WAVeform:POINts:MODE": Choice("NORMal", "MAXimum", "RAW"),
}
_DIVISIONS_BEFORE_REFERENCE = {"LEFT": 1, "CENT": 5, "RIGH": 9}
_KINDS = ("NORM", "PEAK", "AVER", "HRES")


class InfiniiVisionTwin(ScopeTwin):
    identity = "KEYSIGHT TECHNOLOGIES,DSO-X 3024T,VIRTUAL,07.50.2021102830"
    settings = _SETTINGS
    faults = ScopeTwin.faults | {"gap", "stretched_time"}
    data = DATA

    def reset(self) -> None:
        super().reset()
        self._arm_event_read = True

    def sweep(self) -> Sweep:
        scale_s, points = self["TIM:SCAL"], self["WAV:POIN"]
        first_s = self["TIM:POS"] - _DIVISIONS_BEFORE_REFERENCE[self["TIM:REF"]] * scale_s
        averaged_s = 10 * scale_s / MEASUREMENT_RECORD if self["ACQ:TYPE"] == "HRES" else 0
        return Sweep(first_s, 10 * scale_s / points, points, averaged_s)

    @command("SINGle")
    def _single(self) -> None:
        self.start_record()
        self._arm_event_read = False
        self.await_edge(self["TRIG:SOUR"], self["TRIG:SLOP"] == "POS", self["TRIG:LEV"])

    @command("AER?")
    def _arm_event(self) -> str:
        happened = not self._arm_event_read and self.state() != "filling"
        self._arm_event_read |= happened
        return f"+{happened:d}"

    @command("RUN")
    @command("STOP")
    def _run_or_stop(self) -> None:
        self._arm_event_read = True
        self.stop()

    @command("TRIGger:FORCe")
    def _force(self) -> None:
        self.probe.force_trigger()

    @command("OPERegister:CONDition?")
    def _operation_condition(self) -> str:
        return "+0" if self.state() == "stopped" else "+8"

    @command("WAVeform:PREamble?")
    def _preamble(self) -> str:
        sweep, source, words = self.sweep(), self["WAV:SOUR"], self["WAV:FORM"] == "WORD"
        levels = 65536 if words else 256
        step_s = sweep.step_s * (2 if self.probe.has("stretched_time") else 1)
        return (
            f"{words:+d},{_KINDS.index(self['ACQ:TYPE']):+d},{sweep.points:+d},+1,"
            f"{step_s:+.8E},{sweep.first_s:+.8E},+0,{8 * self[f'{source}:SCAL'] / levels:+.8E},"
            f"{self[f'{source}:OFFS']:+.8E},{levels // 2 * self['WAV:UNS']:+d}"
        )

    @command("WAVeform:DATA?")
    def _data(self) -> bytes:
        source = self["WAV:SOUR"]
        scale = self[f"{source}:SCAL"]
        volts = self.displayed_volts(source, self[f"{source}:PROB"], scale)
        # High resolution gives 12 bits. A word has its unused bits at the low end.
        levels = 4096 if self["ACQ:TYPE"] == "HRES" else 256
        volts -= self[f"{source}:OFFS"] - 4 * scale
        volts *= levels / (8 * scale)
        codes = np.rint(volts).clip(levels // 256, levels * 255 // 256).astype(np.uint16)
        codes *= 65536 // levels
        if self.probe.strikes("gap"):
            codes[len(codes) // 2 :][:10] = 0
        if not self["WAV:UNS"]:
            codes ^= 0x8000
        if self["WAV:FORM"] == "BYTE":
            payload = (codes >> 8).astype("u1")
        else:
            payload = codes.astype("<u2" if self["WAV:BYT"] == "LSBF" else ">u2", copy=False)
        return self.spoiled(definite_block(self.shortened(payload).tobytes(), digits=8))
