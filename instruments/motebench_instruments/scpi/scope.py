"""An oscilloscope with the shunt on one channel and the marker on another."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from motebench_instruments.errors import BadRecord, InstrumentError
from motebench_instruments.interfaces import Accuracy, Acquisition, Record, Settings
from motebench_instruments.options import Between, OneOf, Option
from motebench_instruments.ranges import at_least
from motebench_instruments.scpi.link import LINK_OPTIONS
from motebench_instruments.scpi.meter import ScpiMeter

PRE_TRIGGER = 0.02  # of the screen
MARKER_VOLTS_PER_DIVISION = 1.0
MARKER_CENTRE_V = 2.0
_SCREEN_DIVISIONS = 8
_NOISE_PEAK = 6  # standard deviations
_LEAST_MARKER_SWING_V = 0.8

SCOPE_OPTIONS: dict[str, Option] = {
    **LINK_OPTIONS,
    "current_channel": OneOf(1, (1, 2, 3, 4)),
    "marker_channel": OneOf(2, (1, 2, 3, 4)),
    "current_probe": OneOf(1, (1, 10)),
    "marker_probe": OneOf(1, (1, 10)),
    "marker_level_v": Between(1.5, 0.2, 4),
}


@dataclass(frozen=True)
class ScopeData:
    """Voltages are at the input socket, behind any probe."""

    volts_per_division: tuple[float, ...]
    seconds_per_division: tuple[float, ...]
    depths: tuple[int, ...]
    gain: float
    offset_divisions: float
    offset_v: float
    time_base: float
    noise_divisions: float  # rms, of one conversion
    noise_v: float
    bandwidth_hz: float  # with the limit on
    conversion_s: float
    averages: bool  # a high-resolution mode averages the conversions of each point
    time_divisions: int = 10

    def offset_limit_v(self, scale: float) -> float:
        return self.offset_divisions * scale + self.offset_v

    def rms_noise_v(self, scale: float) -> float:
        return self.noise_divisions * scale + self.noise_v

    def margin_v(self, scale: float) -> float:
        """Kept free at both edges of the screen, so that offset and noise never clip."""
        return self.offset_limit_v(scale) + _NOISE_PEAK * self.rms_noise_v(scale)

    def highest_v(self, scale: float) -> float:
        return (_SCREEN_DIVISIONS * scale - 2 * self.margin_v(scale)) / (1 + self.gain)


@dataclass(frozen=True)
class Waveform:
    """Volts are `(code - zero_code) * volts_per_code`."""

    codes: NDArray[Any]
    zero_code: float
    volts_per_code: float
    start_s: float
    step_s: float
    clipped: bool


class Scope(ScpiMeter):
    has_marker_channel = True
    valid_options: ClassVar[dict[str, Option]] = SCOPE_OPTIONS
    data: ScopeData

    @abstractmethod
    def _set_channel(self, channel: int, probe: int, scale: float, centre_v: float) -> None: ...

    @abstractmethod
    def _set_trigger(self, channel: int, level_v: float) -> None: ...

    @abstractmethod
    def _set_sweep(self, scale_s: float, samples: int) -> tuple[float, int]:
        """Return the step and the number of points, as read back."""

    @abstractmethod
    def _start_single(self) -> None: ...

    @abstractmethod
    def _is_armed(self) -> bool: ...

    @abstractmethod
    def _force_trigger(self) -> None: ...

    @abstractmethod
    def _has_stopped(self) -> bool: ...

    @abstractmethod
    def _read_waveform(self, channel: int, settings: Settings) -> Waveform: ...

    def _aperture_s(self, step_s: float, points: int) -> float:
        return step_s if self.data.averages else min(step_s, self.data.conversion_s)

    @property
    def _screen_after_trigger(self) -> float:
        """In divisions, less a little for a record that is shorter than the screen."""
        return self.data.time_divisions * (1 - PRE_TRIGGER - 0.005)

    def _check_wiring(self) -> None:
        self._required_shunt()
        if self._options["current_channel"] == self._options["marker_channel"]:
            raise InstrumentError("current_channel and marker_channel must differ")

    def _learn_abilities(self) -> None:
        self.shortest_step_s = self.data.conversion_s
        self.longest_record_s = self.data.seconds_per_division[-1] * self._screen_after_trigger

    def _reset(self) -> None:
        super()._reset()
        channel, probe = self._options["marker_channel"], self._options["marker_probe"]
        self._set_channel(channel, probe, MARKER_VOLTS_PER_DIVISION, MARKER_CENTRE_V)
        self._set_trigger(channel, self._options["marker_level_v"])

    def _configure(self, acquisition: Acquisition) -> Settings:
        data, shunt_ohm = self.data, self._required_shunt()
        channel, probe = self._options["current_channel"], self._options["current_probe"]
        volts_per_amp = shunt_ohm / probe
        scale = self._vertical_scale(acquisition.peak_a, volts_per_amp)
        centre_v = float(f"{_SCREEN_DIVISIONS / 2 * scale - data.margin_v(scale):.3g}")
        self._shunt_screen = scale * probe, centre_v * probe
        self._set_channel(channel, probe, *self._shunt_screen)
        needed_s = acquisition.duration_s / self._screen_after_trigger
        step_s, points = self._set_sweep(
            at_least(data.seconds_per_division, needed_s), acquisition.samples
        )
        return Settings(
            range_a=data.highest_v(scale) / volts_per_amp,
            step_s=step_s,
            aperture_s=self._aperture_s(step_s, points),
            samples=points,
            burden_ohm=shunt_ohm,
            accuracy=Accuracy(
                data.gain, data.offset_limit_v(scale) / volts_per_amp, data.time_base
            ),
            details=self._scpi.snapshot(),
        )

    def _vertical_scale(self, peak_a: float, volts_per_amp: float) -> float:
        for scale in self.data.volts_per_division:
            if self.data.highest_v(scale) >= peak_a * volts_per_amp:
                return scale
        raise self._no_range(peak_a, self.data.highest_v(scale) / volts_per_amp)

    def _arm(self, acquisition: Acquisition, settings: Settings) -> None:
        self._start_single()
        filled_at = self._clock.now() + PRE_TRIGGER * settings.samples * settings.step_s
        if not self._poll(self._is_armed, filled_at, filled_at + self._options["timeout_s"]):
            raise BadRecord(f"the {self.title} did not get ready for a trigger")
        if not acquisition.on_marker:
            self._force_trigger()

    def _fetch(self, acquisition: Acquisition, settings: Settings, armed_at: float) -> Record:
        stopped = self._await_record(self._has_stopped, acquisition, settings, armed_at)
        self._scpi.check_undisturbed()
        if not stopped:
            raise self._no_trigger(acquisition)
        shunt = self._read_waveform(self._options["current_channel"], settings)
        marker = self._read_waveform(self._options["marker_channel"], settings)
        self._scpi.check_no_errors()
        self._check_time_axes(shunt, marker, settings)
        self._check_scaling(shunt, *self._shunt_screen)
        self._check_scaling(marker, MARKER_VOLTS_PER_DIVISION, MARKER_CENTRE_V)
        if shunt.clipped:
            raise self._overload(settings)
        current = shunt.codes.astype(np.float32) - np.float32(shunt.zero_code)
        current *= np.float32(shunt.volts_per_code / settings.burden_ohm)
        aperture_s = self._aperture_s(shunt.step_s, len(current))
        return Record(current, self._levels(marker), shunt.step_s, aperture_s, shunt.start_s)

    def _check_time_axes(self, shunt: Waveform, marker: Waveform, settings: Settings) -> None:
        if (len(shunt.codes), shunt.step_s) != (len(marker.codes), marker.step_s):
            raise BadRecord(f"the {self.title}'s two channels differ in length or step")
        span_s, screen_s = len(shunt.codes) * shunt.step_s, settings.samples * settings.step_s
        if not 0.9 * screen_s < span_s < 1.3 * screen_s or abs(shunt.start_s) > span_s:
            raise BadRecord(f"the {self.title} sent {span_s:.4g} s of a {screen_s:.4g} s record")

    def _check_scaling(self, waveform: Waveform, scale: float, centre_v: float) -> None:
        """The codes span the screen, or a little more, about its centre."""
        codes = np.iinfo(waveform.codes.dtype)
        divisions = (codes.max - codes.min) * waveform.volts_per_code / scale
        middle_v = ((codes.max + codes.min) / 2 - waveform.zero_code) * waveform.volts_per_code
        if not (7.5 < divisions < 13 and abs(middle_v - centre_v) < scale / 2):
            raise BadRecord(f"the {self.title}'s record is not scaled as its channel was set")

    def _levels(self, marker: Waveform) -> NDArray[np.bool_]:
        """Cut half-way up, so that neither edge of an averaged marker comes early."""
        low, high = float(marker.codes.min()), float(marker.codes.max())
        if (high - low) * marker.volts_per_code > _LEAST_MARKER_SWING_V:
            return marker.codes > (low + high) / 2
        is_high = (low - marker.zero_code) * marker.volts_per_code > self._options["marker_level_v"]
        return np.full(len(marker.codes), is_high)

    def _preamble(self, query: str) -> list[float]:
        """The ten fields that Keysight and Rigol both send."""
        reply = self._link.query(query)
        fields = [self._scpi.parse(field) for field in reply.split(",")]
        if len(fields) != 10 or fields[7] <= 0:
            raise self._scpi.unreadable(reply)
        return fields
