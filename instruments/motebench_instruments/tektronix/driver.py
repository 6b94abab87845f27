"""Four families of scope, whose programmer manuals differ in a few headers."""

import re
from typing import NamedTuple

from motebench_instruments.errors import BadRecord
from motebench_instruments.interfaces import Settings
from motebench_instruments.ranges import nearest_count
from motebench_instruments.scpi.scope import PRE_TRIGGER, Scope, ScopeData, Waveform
from motebench_instruments.scpi.session import Session, Value
from motebench_instruments.tektronix import datasheet

_ERROR_BITS = 0x3C  # query, device, execution and command errors
_CLIPPED = 127 * 256
_PREAMBLE_FIELDS = ("PT_F", "NR_P", "XIN", "XZE", "PT_O", "YMU", "YOF", "YZE")


class _Family(NamedTuple):
    models: str
    data: ScopeData
    trigger: str = "TRIG:A"
    preamble: str = "WFMO"
    probe: str = "PRO:GAIN"
    bandwidth: str = "TWE"


_TDS = _Family(r"TDS ?[12]\d{3}", datasheet.TDS, "TRIG:MAI", "WFMP", "PRO", "ON")
_DPO2000 = _Family(r"(DPO|MSO)2\d{3}", datasheet.DPO2000)
_FAMILIES = (
    _TDS,
    _DPO2000,
    _Family(r"(DPO|MSO|MDO)[34]\d{3}", datasheet.DPO4000),
    _Family(r"MSO[456]\d(?!\d)", datasheet.DPO4000, probe="PROBEF:EXTA", bandwidth="20E6"),
)


class _EventSession(Session):
    """These scopes have no SYSTem:ERRor query."""

    def errors(self) -> list[str]:
        return [self.link.query("ALLEV?")] if self.integer("*ESR?") & _ERROR_BITS else []


class Tektronix(Scope):
    title = "Tektronix oscilloscope"
    models = rf"^TEKTRONIX,\s*({'|'.join(family.models for family in _FAMILIES)})"

    def _make_session(self) -> Session:
        return _EventSession(self._link)

    def _learn_abilities(self) -> None:
        model = self.identity.split(",")[1].strip().upper()
        self._family = next(family for family in _FAMILIES if re.match(family.models, model))
        self.data = self._family.data
        super()._learn_abilities()

    def _set_channel(self, channel: int, probe: int, scale: float, centre_v: float) -> None:
        name, family = f"CH{channel}", self._family
        settings: dict[str, Value] = {
            "HEAD": 0,
            f"SEL:{name}": 1,
            f"{name}:{family.probe}": 1 / probe if family.probe.endswith("GAIN") else float(probe),
            f"{name}:COUP": "DC",
            f"{name}:BAN": family.bandwidth,
            f"{name}:SCA": scale,
            f"{name}:POS": round(-centre_v / scale, 2),
        }
        self._scpi.apply(settings, coerced=[f"{name}:BAN"])

    def _set_trigger(self, channel: int, level_v: float) -> None:
        trigger = self._family.trigger
        level = f"{trigger}:LEV" if self._family is _TDS else f"{trigger}:LEV:CH{channel}"
        settings: dict[str, Value] = {
            f"{trigger}:TYP": "EDG",
            f"{trigger}:EDGE:SOU": f"CH{channel}",
            f"{trigger}:EDGE:SLO": "RIS",
            level: level_v,
            f"{trigger}:MOD": "NORM",
            "ACQ:MOD": "HIR" if self.data.averages else "SAM",
            "ACQ:STOPA": "SEQ",
            "DAT:ENC": "RIB",
            "DAT:WID": 2,
        }
        if self._family is _DPO2000:
            settings["DAT:RESO"] = "FULL"
        self._scpi.apply(settings, coerced=[level])

    def _set_sweep(self, scale_s: float, samples: int) -> tuple[float, int]:
        depth, divisions = nearest_count(self.data.depths, samples), self.data.time_divisions
        settings: dict[str, Value] = {"HOR:RECO": depth, "HOR:SCA": scale_s}
        if self._family is _TDS:
            settings["HOR:POS"] = (0.5 - PRE_TRIGGER) * divisions * scale_s
        else:
            settings |= {"HOR:DEL:MOD": 0, "HOR:POS": 100 * PRE_TRIGGER}
        self._scpi.apply(settings, coerced=["HOR:RECO"])
        points = max(1, round(self._scpi.held("HOR:RECO")))
        return self._scpi.held("HOR:SCA") * divisions / points, points

    def _start_single(self) -> None:
        self._link.write(":ACQ:STATE 1")

    def _is_armed(self) -> bool:
        return self._link.query(":TRIG:STATE?").startswith("REA")

    def _force_trigger(self) -> None:
        self._link.write(":TRIG FORC")

    def _has_stopped(self) -> bool:
        return self._scpi.integer(":ACQ:STATE?") == 0

    def _read_waveform(self, channel: int, settings: Settings) -> Waveform:
        # The window does not follow the record length, and the preamble's order differs by model.
        self._link.write(f":DAT:SOU CH{channel};STAR 1;STOP {settings.samples}")
        kind, *fields = self._scpi.ask([f"{self._family.preamble}:{f}" for f in _PREAMBLE_FIELDS])
        points, step_s, origin_s, first, volts_per_code, offset, origin_v = map(
            self._scpi.parse, fields
        )
        if kind != "Y" or points != settings.samples or volts_per_code <= 0:
            raise BadRecord(
                f"the {self.title} offers {points:g} points of kind {kind!r}, "
                f"not the {settings.samples} plain ones of its record"
            )
        codes = self._scpi.array(self._link.query_block(":CURV?"), ">i2", settings.samples)
        return Waveform(
            codes,
            zero_code=offset - origin_v / volts_per_code,
            volts_per_code=volts_per_code,
            start_s=origin_s - first * step_s,
            step_s=step_s,
            clipped=int(codes.min()) <= -_CLIPPED or int(codes.max()) >= _CLIPPED,
        )

    def _parting_commands(self) -> list[str]:
        return [f"{self._family.trigger}:MOD AUTO", "ACQ:STOPA RUNST", "ACQ:STATE 1"]
