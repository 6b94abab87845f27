"""A DS1054Z, as its Programming Guide describes it, with the quirks that its users report."""

import numpy as np
from numpy.typing import NDArray

from motebench_instruments.ds1000z.datasheet import (
    CODES_PER_DIVISION,
    DATA,
    MIDDLE_CODE,
    MOST_BYTES_PER_READ,
)
from motebench_instruments.ranges import ladder
from motebench_instruments.virtual.parser import (
    Choice,
    Count,
    Number,
    ScpiError,
    Setting,
    Switch,
    command,
)
from motebench_instruments.virtual.scope import ScopeTwin, Sweep, for_each_channel
from motebench_instruments.virtual.scpi import LinkSpeed, definite_block

_CHANNELS = ("CHANnel1", "CHANnel2", "CHANnel3", "CHANnel4")
_SCREEN_POINTS = 1200
_OLD_STATUS_S = 2e-3  # how long after :SINGle the status is still STOP
_SETTINGS: dict[str, Setting] = {
    **for_each_channel(
        "CHANnel{}",
        {
            "DISPlay": Switch(False),
            "PROBe": Number(10, 0.01, 1000),
            "COUPling": Choice("DC", "AC"),
            "BWLimit": Choice("OFF", "20M"),
            "INVert": Switch(False),
            "VERNier": Switch(False),
            "SCALe": Number(1, 1e-3, 100),
            "OFFSet": Number(0, -1000, 1000),
        },
    ),
    "CHANnel1:DISPlay": Switch(True),
    "TIMebase[:MAIN]:SCALe": Number(1e-6, 5e-9, 50, ladder((1, 2, 5), 5e-9, 50)),
    "TIMebase[:MAIN]:OFFSet": Number(0, -300, 500),
    "ACQuire:TYPE": Choice("NORMal", "AVERages", "PEAK", "HRESolution"),
    "TRIGger:MODE": Choice("EDGE", "PULSe"),
    "TRIGger:SWEep": Choice("AUTO", "NORMal", "SINGle"),
    "TRIGger:EDGe:SOURce": Choice(*_CHANNELS),
    "TRIGger:EDGe:SLOPe": Choice("POSitive", "NEGative"),
    "TRIGger:EDGe:LEVel": Number(0, -30, 30),
    "WAVeform:SOURce": Choice(*_CHANNELS),
    "WAVeform:MODE": Choice("NORMal", "MAXimum", "RAW"),
    "WAVeform:FORMat": Choice("BYTE"),
    "WAVeform:STARt": Count(1, 1, 24e6),
    "WAVeform:STOP": Count(_SCREEN_POINTS, 1, 24e6),
}


class DS1000ZTwin(ScopeTwin):
    identity = "RIGOL TECHNOLOGIES,DS1054Z,VIRTUAL,00.04.04.SP4"
    settings = _SETTINGS
    faults = ScopeTwin.faults | {"screen_points"}
    data = DATA
    speed = LinkSpeed(1e-3, 1e6)
    no_error = '0,"No error"'
    takes_compound_messages = False

    def reset(self) -> None:
        super().reset()
        self._runs_freely, self._depth = True, 0

    def changed(self, header: str) -> None:
        channel, _, name = header.partition(":")
        if channel.startswith("CHAN") and name == "SCAL" and not self[f"{channel}:VERN"]:
            self.values[header] = Number(1, 0, 100, ladder((1, 2, 5), 1e-3, 100)).read(
                str(self[header])
            )

    def sweep(self) -> Sweep:
        screen_s = DATA.time_divisions * self["TIM:SCAL"]
        step_s = max(screen_s / (self._depth or DATA.depths[1]), DATA.conversion_s)
        return Sweep(self["TIM:OFFS"] - screen_s / 2, step_s, round(screen_s / step_s), 0)

    @command("ACQuire:MDEPth")
    def _set_depth(self, text: str) -> None:
        depth = 0 if text.upper() == "AUTO" else Count(0, 0, 24e6).read(text)
        channels_on = sum(self[f"CHAN{number}:DISP"] for number in (1, 2, 3, 4))
        if depth and (depth not in DATA.depths or channels_on != 2):
            raise ScpiError(-222, "Data out of range")
        if self._runs_freely:
            self._depth = depth

    @command("ACQuire:MDEPth?")
    def _show_depth(self) -> str:
        return str(self._depth or "AUTO")

    @command("ACQuire:SRATe?")
    def _rate(self) -> str:
        return f"{1 / self.sweep().step_s:.6e}"

    @command("RUN")
    def _run(self) -> None:
        self.probe.disarm()
        self._runs_freely = self["TRIG:SWE"] != "SING"

    @command("STOP")
    def _stop(self) -> None:
        self._runs_freely = False
        self.stop()

    @command("SINGle")
    def _single(self) -> None:
        self.start_record()
        self._runs_freely, self.values["TRIG:SWE"] = False, "SING"
        self._started_at = self.clock.now()
        self._memory: dict[str, NDArray[np.uint8]] = {}
        self.await_edge(self["TRIG:EDG:SOUR"], self["TRIG:EDG:SLOP"] == "POS", self["TRIG:EDG:LEV"])

    @command("TFORce")
    def _force(self) -> None:
        self.probe.force_trigger()

    @command("TRIGger:STATus?")
    def _status(self) -> str:
        state = self.state()
        if self._runs_freely:
            return "AUTO"
        if state == "stopped" or self.clock.now() < self._started_at + _OLD_STATUS_S:
            return "STOP"
        return {"filling": "RUN", "armed": "WAIT", "triggered": "TD"}[state]

    @command("WAVeform:PREamble?")
    def _preamble(self) -> str:
        sweep, (volts_per_code, origin) = self.sweep(), self._scaling()
        kind = ("NORM", "MAX", "RAW").index(self["WAV:MODE"])
        return (
            f"0,{kind},{_SCREEN_POINTS},1,{sweep.step_s:f},{sweep.first_s:e},0,"
            f"{volts_per_code:e},{origin},{MIDDLE_CODE}"
        )

    @command("WAVeform:DATA?")
    def _data(self) -> bytes:
        codes = self._codes(self["WAV:SOUR"])
        if self["WAV:MODE"] == "NORM" or self.probe.has("screen_points"):
            codes = codes[:: max(1, len(codes) // _SCREEN_POINTS)]
        codes = codes[self["WAV:STAR"] - 1 : self["WAV:STOP"]]
        if len(codes) > MOST_BYTES_PER_READ:
            raise ScpiError(-222, "Data out of range")
        return self.spoiled(definite_block(self.shortened(codes).tobytes(), digits=9))

    def _scaling(self) -> tuple[float, int]:
        """Volts a code, and the offset in codes."""
        source = self["WAV:SOUR"]
        volts_per_code = self[f"{source}:SCAL"] / CODES_PER_DIVISION
        return volts_per_code, round(self[f"{source}:OFFS"] / volts_per_code)

    def _codes(self, source: str) -> NDArray[np.uint8]:
        if self.probe.ready_at is None or source not in self._memory:
            volts = self.displayed_volts(source, self[f"{source}:PROB"], self[f"{source}:SCAL"])
            volts_per_code, origin = self._scaling()
            volts /= volts_per_code
            volts += origin + MIDDLE_CODE + 0.5
            self._memory[source] = volts.clip(0, 255, out=volts).astype(np.uint8)
        return self._memory[source]
