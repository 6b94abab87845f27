"""An InfiniiVision in high-resolution mode. Its manual is the X-Series Programmer's Guide."""

from motebench_instruments.errors import BadRecord
from motebench_instruments.infiniivision.datasheet import DATA, MEASUREMENT_RECORD
from motebench_instruments.interfaces import Settings
from motebench_instruments.ranges import nearest_count
from motebench_instruments.scpi.scope import PRE_TRIGGER, Scope, Waveform
from motebench_instruments.scpi.session import Value

_RUNNING = 8  # in the operation status register
_WORDS, _HIGH_RESOLUTION = 1, 3  # in the preamble
_CLIPPED_LOW, _CLIPPED_HIGH = 0x0100, 0xFF00
_LONGEST_THINNED_STEP_S = 20e-6


class InfiniiVision(Scope):
    title = "InfiniiVision oscilloscope"
    models = r"^(KEYSIGHT|AGILENT)[^,]*,\s*(DSO|MSO|EDU)[- ]?X"
    data = DATA

    def _set_channel(self, channel: int, probe: int, scale: float, centre_v: float) -> None:
        settings: dict[str, Value] = {
            "DISP": 1,
            "PROB": float(probe),
            "COUP": "DC",
            "BWL": 1,
            "INV": 0,
        }
        settings |= {"SCAL": scale, "OFFS": centre_v}
        self._scpi.apply({f"CHAN{channel}:{name}": value for name, value in settings.items()})

    def _set_trigger(self, channel: int, level_v: float) -> None:
        self._scpi.apply(
            {
                "TRIG:MODE": "EDGE",
                "TRIG:SWE": "NORM",
                "TRIG:EDGE:SOUR": f"CHAN{channel}",
                "TRIG:EDGE:SLOP": "POS",
                "TRIG:EDGE:LEV": level_v,
                "TIM:MODE": "MAIN",
                "TIM:REF": "CENT",
                "ACQ:TYPE": "HRES",
                "WAV:FORM": "WORD",
                "WAV:UNS": 1,
                "WAV:BYT": "LSBF",
                "WAV:POIN:MODE": "NORM",
            }
        )

    def _set_sweep(self, scale_s: float, samples: int) -> tuple[float, int]:
        """Fewer points than the scope holds are thinned, not averaged: slow sweeps take all."""
        screen_s = scale_s * DATA.time_divisions
        points = nearest_count(DATA.depths, samples)
        if screen_s / points > _LONGEST_THINNED_STEP_S:
            points = MEASUREMENT_RECORD
        self._scpi.apply({"TIM:SCAL": scale_s, "TIM:POS": (0.5 - PRE_TRIGGER) * screen_s})
        return self._scpi.held("TIM:SCAL") * DATA.time_divisions / points, points

    def _aperture_s(self, step_s: float, points: int) -> float:
        return step_s * min(1.0, points / MEASUREMENT_RECORD)

    def _start_single(self) -> None:
        self._link.query(":STOP;*OPC?;:AER?")  # reading the arm event clears it
        self._link.write(":SING")

    def _is_armed(self) -> bool:
        return self._scpi.integer(":AER?") == 1

    def _force_trigger(self) -> None:
        self._link.write(":TRIG:FORC")

    def _has_stopped(self) -> bool:
        return not self._scpi.integer(":OPER:COND?") & _RUNNING

    def _read_waveform(self, channel: int, settings: Settings) -> Waveform:
        # The point count is set here, since it can be read back only from a finished record.
        form, kind, points, _, step_s, origin_s, first, volts_per_code, origin_v, middle = (
            self._preamble(f":WAV:SOUR CHAN{channel};POIN {settings.samples};PRE?")
        )
        if (form, kind) != (_WORDS, _HIGH_RESOLUTION) or points < settings.samples / 2:
            raise BadRecord(f"the {self.title} holds another kind of record than was set")
        codes = self._scpi.array(self._link.query_block(":WAV:DATA?"), "<u2", round(points))
        lowest, highest = int(codes.min()), int(codes.max())
        if lowest == 0:
            raise BadRecord(f"the {self.title}'s record has holes")
        return Waveform(
            codes,
            zero_code=middle - origin_v / volts_per_code,
            volts_per_code=volts_per_code,
            start_s=origin_s - first * step_s,
            step_s=step_s,
            clipped=lowest <= _CLIPPED_LOW or highest >= _CLIPPED_HIGH,
        )

    def _parting_commands(self) -> list[str]:
        return ["TRIG:SWE AUTO", "RUN"]
