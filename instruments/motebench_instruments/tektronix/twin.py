"""An MSO4104 and a TDS 2022C, as their programmer manuals describe them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from motebench_instruments.scpi.scope import ScopeData
from motebench_instruments.tektronix.datasheet import CODES_PER_DIVISION, DPO4000, TDS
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
from motebench_instruments.virtual.scpi import definite_block

_CHANNELS = ("CH1", "CH2", "CH3", "CH4")
_COMMAND_ERROR = 32
_THINNING = 8
_PREAMBLE = ("PT_Fmt", "NR_Pt", "XINcr", "XZEro", "PT_Off", "YMUlt", "YOFf", "YZEro")


def _settings(data: ScopeData, trigger: str, channel: dict[str, Setting]) -> dict[str, Setting]:
    times = data.seconds_per_division
    channel = channel | {
        "COUPling": Choice("DC", "AC"),
        "INVert": Switch(False),
        "SCAle": Number(1, 1e-3, 50),
        "POSition": Number(0, -5, 5),
    }
    return for_each_channel("CH{}", channel) | {
        **{f"SELect:{name}": Switch(name == "CH1") for name in _CHANNELS},
        "HEADer": Switch(True),
        "HORizontal:SCAle": Number(times[0], 0, times[-1], times),
        "HORizontal:RECOrdlength": Count(data.depths[0], 1, data.depths[-1], data.depths),
        f"{trigger}:TYPe": Choice("EDGe", "PULse"),
        f"{trigger}:EDGE:SOUrce": Choice(*_CHANNELS),
        f"{trigger}:EDGE:SLOpe": Choice("RISe", "FALL"),
        f"{trigger}:MODe": Choice("AUTO", "NORMal"),
        "ACQuire:MODe": Choice("SAMple", "PEAKdetect", *["HIRes"] * data.averages),
        "ACQuire:STOPAfter": Choice("RUNSTop", "SEQuence"),
        "DATa:SOUrce": Choice(*_CHANNELS),
        "DATa:ENCdg": Choice("RIBinary", "SRIbinary"),
        "DATa:WIDth": Count(1, 1, 2),
        "DATa:STARt": Count(1, 1, 1e9),
        "DATa:STOP": Count(data.depths[0], 1, 1e9),
    }


def _preamble_queries(root: str) -> Callable[[type[ScopeTwin]], type[ScopeTwin]]:
    """Gives a twin one query for each field of its `preamble`."""

    def add(twin: type[ScopeTwin]) -> type[ScopeTwin]:
        for field in _PREAMBLE:
            setattr(twin, f"_show_{field}", command(f"{root}:{field}?")(show(field)))
        return twin

    def show(field: str) -> Callable[[Any], str]:
        return lambda twin: str(twin.preamble()[_PREAMBLE.index(field)])

    return add


class _TektronixTwin(ScopeTwin):
    faults = ScopeTwin.faults | {"stretched_time", "stale_window", "reduced_resolution"}
    trigger: str

    def probe_setting(self, channel: str) -> float:
        raise NotImplementedError

    def level_v(self, channel: str) -> float:
        raise NotImplementedError

    def first_s(self, screen_s: float) -> float:
        raise NotImplementedError

    def handle(self, header: str, parameters: tuple[str, ...]) -> str | bytes | None:
        if header.startswith("SYST"):
            raise ScpiError(113, "Undefined header")
        reply = super().handle(header, parameters)
        if reply is None or not self["HEAD"] or header.startswith("*"):
            return reply
        return f":{header[:-1]} ".encode() + (reply.encode() if isinstance(reply, str) else reply)

    def is_displayed(self, channel: str) -> bool:
        return bool(self[f"SEL:{channel}"])

    def sweep(self) -> Sweep:
        screen_s, points = 10 * self["HOR:SCA"], self["HOR:RECO"]
        step_s = screen_s / points
        return Sweep(self.first_s(screen_s), step_s, points, step_s * (self["ACQ:MOD"] == "HIR"))

    def preamble(self) -> tuple[str | float, ...]:
        sweep, source, window = self.sweep(), self["DAT:SOU"], self._window()
        per_division = CODES_PER_DIVISION / (1 if self["DAT:WID"] == 2 else 256)
        step_s = sweep.step_s * window.step * (2 if self.probe.has("stretched_time") else 1)
        return (
            "ENV" if self["ACQ:MOD"] == "PEAK" else "Y",
            len(window),
            f"{step_s:.4E}",
            f"{sweep.first_s + window.start * sweep.step_s:.4E}",
            0,
            f"{self[f'{source}:SCA'] / per_division:.7E}",
            f"{self[f'{source}:POS'] * per_division:.4E}",
            "0.0E+0",
        )

    def _window(self) -> range:
        stop = min(self["DAT:STOP"], self["HOR:RECO"]) // (1 + self.probe.has("stale_window"))
        thinning = _THINNING if self.probe.has("reduced_resolution") else 1
        return range(self["DAT:STAR"] - 1, stop, thinning)

    @command("*ESR?")
    def _event_status(self) -> str:
        return str(_COMMAND_ERROR * bool(self.errors))

    @command("ALLEv?")
    def _all_events(self) -> str:
        events = ",".join(f'{abs(error.code)},"{error.text}"' for error in self.errors)
        self.errors.clear()
        return events or '0,"No events to report - queue empty"'

    @command("ACQuire:STATE")
    def _set_state(self, state: str) -> None:
        self.stop()
        runs = state.upper() == "RUN" or (state.upper() != "STOP" and Switch(False).read(state))
        if runs and self["ACQ:STOPA"] == "SEQ":
            self.start_record()
            source = self[f"{self.trigger}:EDGE:SOU"]
            self.await_edge(source, self[f"{self.trigger}:EDGE:SLO"] == "RIS", self.level_v(source))

    @command("ACQuire:STATE?")
    def _show_state(self) -> str:
        return "0" if self.state() == "stopped" else "1"

    @command("TRIGger:STATE?")
    def _trigger_state(self) -> str:
        states = {"stopped": "SAVE", "filling": "ARMED", "armed": "READY", "triggered": "TRIGGER"}
        return states[self.state()]

    @command("TRIGger")
    def _force(self, action: str) -> None:
        Choice("FORCe").read(action)
        self.probe.force_trigger()

    @command("CURVe?")
    def _curve(self) -> bytes:
        source, window = self["DAT:SOU"], self._window()
        if not self.is_displayed(source):
            raise ScpiError(2244, "Source waveform is not active")
        scale = self[f"{source}:SCA"]
        divisions = self.displayed_volts(source, self.probe_setting(source), scale) / scale
        divisions += self[f"{source}:POS"]
        unit = 1 if self["ACQ:MOD"] == "HIR" else 256  # of eight bits, the low byte is zero
        codes = (np.rint(divisions * (CODES_PER_DIVISION / unit)) * unit).clip(-32768, 127 * 256)
        codes = self.shortened(codes[window.start : window.stop : window.step])
        if self["DAT:WID"] == 1:
            return self.spoiled(definite_block((codes // 256).astype("i1").tobytes()))
        dtype = ">i2" if self["DAT:ENC"] == "RIB" else "<i2"
        return self.spoiled(definite_block(codes.astype(dtype).tobytes()))


@_preamble_queries("WFMOutpre")
class TektronixTwin(_TektronixTwin):
    identity = "TEKTRONIX,MSO4104,VIRTUAL,CF:91.1CT FV:v2.68"
    data = DPO4000
    trigger = "TRIG:A"
    settings = _settings(
        data,
        "TRIGger:A",
        {"PRObe:GAIN": Number(0.1, 1e-3, 1e3), "BANdwidth": Choice("FULl", "TWEnty")},
    ) | {
        **{f"TRIGger:A:LEVel:{name}": Number(0, -30, 30) for name in _CHANNELS},
        "HORizontal:DELay:MODe": Switch(True),
        "HORizontal:POSition": Number(50, 0, 100),
    }

    def probe_setting(self, channel: str) -> float:
        return float(1 / self[f"{channel}:PRO:GAIN"])

    def level_v(self, channel: str) -> float:
        return float(self[f"TRIG:A:LEV:{channel}"])

    def first_s(self, screen_s: float) -> float:
        return -screen_s * (0.5 if self["HOR:DEL:MOD"] else float(self["HOR:POS"]) / 100)


@_preamble_queries("WFMPre")
class TdsTwin(_TektronixTwin):
    identity = "TEKTRONIX,TDS 2022C,VIRTUAL,CF:91.1CT FV:v24.26"
    data = TDS
    trigger = "TRIG:MAI"
    settings = _settings(
        data, "TRIGger:MAIn", {"PRObe": Number(10, 1, 1000), "BANdwidth": Switch(False)}
    ) | {"TRIGger:MAIn:LEVel": Number(0, -30, 30), "HORizontal:POSition": Number(0, -500, 500)}

    def probe_setting(self, channel: str) -> float:
        return float(self[f"{channel}:PRO"])

    def level_v(self, channel: str) -> float:
        return float(self["TRIG:MAI:LEV"])

    def first_s(self, screen_s: float) -> float:
        return float(self["HOR:POS"]) - screen_s / 2
