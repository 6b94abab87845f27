"""The acquisition system that the oscilloscope twins share."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from motebench_instruments.scpi.scope import ScopeData
from motebench_instruments.virtual.parser import ScpiError, Setting
from motebench_instruments.virtual.probe import MARKER_HIGH_V, Floats
from motebench_instruments.virtual.scpi import MeterTwin

_MOST_NOISE_REDUCTION = 8  # by averaging; low-frequency noise remains
_RISE_TIME_BANDWIDTH = 0.35


class Sweep(NamedTuple):
    first_s: float  # from the trigger
    step_s: float
    points: int
    averaged_s: float  # 0 where each point is one conversion


def for_each_channel(prefix: str, settings: Mapping[str, Setting]) -> dict[str, Setting]:
    return {
        f"{prefix.format(channel)}:{name}": setting
        for channel in (1, 2, 3, 4)
        for name, setting in settings.items()
    }


class ScopeTwin(MeterTwin):
    """Channels are named as their settings begin, such as `CHAN1` or `CH1`."""

    default_shunt_ohm = 5.0
    data: ScopeData

    def sweep(self) -> Sweep:
        raise NotImplementedError

    def is_displayed(self, channel: str) -> bool:
        return bool(self[f"{channel}:DISP"])

    def await_edge(self, source: str, rising: bool, level_v: float) -> None:
        sweep = self.sweep()
        sees_marker = self._carries(source, "marker") and 0 < level_v < MARKER_HIGH_V
        # The sample clock runs free of the trigger.
        self._phase = self.probe.random.uniform(-0.5, 0.5)
        fill_s = max(0, -sweep.first_s) * 1.001 + 2 * self._longest_point_s(sweep)
        self.probe.arm(self.clock.now() + fill_s, rising if sees_marker else None)

    def stop(self) -> None:
        if self.state() != "stopped":
            self.probe.disarm()

    def state(self) -> str:
        if self.probe.ready_at is None:
            return "stopped"
        if self.clock.now() < self.probe.ready_at:
            return "filling"
        triggered_at, sweep = self.probe.triggered_at(), self.sweep()
        if triggered_at is None:
            return "armed"
        end_s = (sweep.first_s + sweep.points * sweep.step_s) * 1.001 + self._longest_point_s(sweep)
        return "stopped" if self.clock.now() >= triggered_at + end_s else "triggered"

    def displayed_volts(self, channel: str, probe_setting: float, scale: float) -> Floats:
        """The record before the converter, times the probe factor that the scope assumes."""
        triggered_at, sweep = self.probe.triggered_at(), self.sweep()
        if triggered_at is None or self.state() != "stopped" or not self.is_displayed(channel):
            raise ScpiError(-230, "Data corrupt or stale")
        pace = 1 + self.probe.error("time base", self.data.time_base)
        step_s = sweep.step_s * pace
        first_s = triggered_at + sweep.first_s * pace + self._phase * step_s
        if self._carries(channel, "marker"):
            levels = self.probe.marker_levels(first_s, step_s, sweep.points)
            volts: Floats = levels * (MARKER_HIGH_V * probe_setting / self.options["marker_probe"])
            return volts
        volts = np.zeros(sweep.points)
        if self._carries(channel, "current"):
            aperture_s = max(sweep.averaged_s * pace, self._rise_time_s)
            volts = self.probe.mean_current(first_s, step_s, sweep.points, aperture_s)
            volts *= self.burden_ohm / self.options["current_probe"]
        if self[f"{channel}:COUP"] == "AC":
            volts -= volts.mean()
        self._distort(volts, scale / probe_setting, sweep)
        volts *= -probe_setting if self[f"{channel}:INV"] else probe_setting
        return volts

    def _distort(self, volts: Floats, scale: float, sweep: Sweep) -> None:
        reduction = math.sqrt(max(1, sweep.averaged_s / self._rise_time_s))
        noise_v = self.data.rms_noise_v(scale) / min(reduction, _MOST_NOISE_REDUCTION)
        offset_v = self.data.offset_limit_v(scale)
        self.probe.distort(volts, f"{scale:.4g} V/div", self.data.gain, offset_v, noise_v)

    @property
    def _rise_time_s(self) -> float:
        """The bandwidth limit acts as a mean over this time."""
        return _RISE_TIME_BANDWIDTH / self.data.bandwidth_hz

    def _longest_point_s(self, sweep: Sweep) -> float:
        return max(sweep.step_s, self._rise_time_s)

    def _carries(self, channel: str, signal: str) -> bool:
        return channel[-1] == str(self.options[f"{signal}_channel"])
