"""For the commands, see the DS1000Z Programming Guide. The scope takes one command a message."""

from motebench_instruments.ds1000z.datasheet import DATA, MOST_BYTES_PER_READ
from motebench_instruments.errors import BadRecord
from motebench_instruments.interfaces import Settings
from motebench_instruments.ranges import nearest_count
from motebench_instruments.scpi.scope import PRE_TRIGGER, Scope, Waveform
from motebench_instruments.scpi.session import Session, Value

_BYTES, _RAW = 0, 2  # in the preamble


class DS1000Z(Scope):
    title = "Rigol DS1000Z"
    models = r"^RIGOL[^,]*,\s*(DS|MSO)1\d{3}Z"
    data = DATA

    def _make_session(self) -> Session:
        return Session(self._link, compound=False)

    def _reset(self) -> None:
        super()._reset()
        # The memory depths on offer depend on how many channels are on.
        self._scpi.apply({f"CHAN{self._options['current_channel']}:DISP": 1})
        if 1 not in (self._options["current_channel"], self._options["marker_channel"]):
            self._scpi.apply({"CHAN1:DISP": 0})

    def _set_channel(self, channel: int, probe: int, scale: float, centre_v: float) -> None:
        fixed: dict[str, Value] = {"DISP": 1, "PROB": float(probe), "COUP": "DC", "BWL": "20M"}
        for group in (fixed | {"INV": 0, "VERN": 1}, {"SCAL": scale, "OFFS": -centre_v}):
            self._scpi.apply({f"CHAN{channel}:{name}": value for name, value in group.items()})

    def _set_trigger(self, channel: int, level_v: float) -> None:
        self._scpi.apply(
            {
                "TRIG:MODE": "EDGE",
                "TRIG:EDG:SOUR": f"CHAN{channel}",
                "TRIG:EDG:SLOP": "POS",
                "TRIG:EDG:LEV": level_v,
                "ACQ:TYPE": "NORM",
            }
        )

    def _set_sweep(self, scale_s: float, samples: int) -> tuple[float, int]:
        depth, screen_s = nearest_count(DATA.depths, samples), scale_s * DATA.time_divisions
        sweep: dict[str, Value] = {
            "TIM:MAIN:SCAL": scale_s,
            "TIM:MAIN:OFFS": (0.5 - PRE_TRIGGER) * screen_s,
            "ACQ:MDEP": depth,
        }
        if not self._scpi.holds(sweep):
            self._scpi.send("TRIG:SWE AUTO", "RUN")  # a stopped scope ignores the depth
            self._scpi.apply(sweep)
        rate = self._scpi.number(":ACQ:SRAT?")
        if rate * screen_s < 1:
            raise self._scpi.unreadable(f"{rate:g} samples a second")
        return 1 / rate, min(depth, round(rate * screen_s))

    def _start_single(self) -> None:
        self._link.write(":SING")

    def _is_armed(self) -> bool:
        return self._link.query(":TRIG:STAT?") == "WAIT"

    def _force_trigger(self) -> None:
        self._link.write(":TFOR")

    def _has_stopped(self) -> bool:
        return self._link.query(":TRIG:STAT?") == "STOP"

    def _read_waveform(self, channel: int, settings: Settings) -> Waveform:
        self._scpi.send(f"WAV:SOUR CHAN{channel}", "WAV:MODE RAW", "WAV:FORM BYTE", "WAV:STAR 1")
        # The preamble's point count can stay at 1200, and its step can be rounded to zero.
        form, kind, _, _, _, origin_s, _, volts_per_code, origin, middle = self._preamble(
            ":WAV:PRE?"
        )
        if (form, kind) != (_BYTES, _RAW):
            raise BadRecord(f"the {self.title} offers its screen, not its memory")
        starts = range(0, settings.samples, MOST_BYTES_PER_READ)
        payload = b"".join(self._read_chunk(start, settings.samples) for start in starts)
        codes = self._scpi.array(payload, "u1", settings.samples)
        return Waveform(
            codes,
            zero_code=origin + middle,
            volts_per_code=volts_per_code,
            start_s=origin_s,
            step_s=settings.step_s,
            clipped=int(codes.min()) == 0 or int(codes.max()) == 255,
        )

    def _read_chunk(self, start: int, points: int) -> bytes:
        self._link.write(f":WAV:STOP {min(start + MOST_BYTES_PER_READ, points)}")
        self._link.write(f":WAV:STAR {start + 1}")
        return self._link.query_block(":WAV:DATA?")

    def _parting_commands(self) -> list[str]:
        return ["TRIG:SWE AUTO", "RUN"]
