"""Stands in for the module `labjack.ljm` with one device on USB, after the LJM User's Guide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from motebench_instruments.labjack import datasheet
from motebench_instruments.labjack.datasheet import T4_DATA, T7_DATA, Device
from motebench_instruments.virtual.probe import OVERLOAD_A, Floats, Probe, quantise

_HANDLE = 1
_USB = 1
_ROUND_TRIP_S = 0.6e-3
_RECEIVE_TIMEOUT_S = 1.0
_HOST_BUFFER_S = 20.0
_SATURATION = 1.01  # of the range
_ERROR_NAMES = {
    1224: "LJME_DEVICE_NOT_OPEN",
    1227: "LJME_DEVICE_NOT_FOUND",
    1263: "LJME_NO_RESPONSE_BYTES_RECEIVED",
    1294: "LJME_INVALID_NAME",
    1301: "LJME_LJM_BUFFER_FULL",
    1303: "LJME_STREAM_NOT_RUNNING",
    2605: "STREAM_IS_ACTIVE",
    2607: "STREAM_CHN_LIST_INVALID",
    2608: "STREAM_SCAN_RATE_INVALID",
    2620: "STREAM_NOT_RUNNING",
    2942: "STREAM_SCAN_OVERLAP",
}


class LJMError(Exception):
    def __init__(self, code: int) -> None:
        super().__init__(f"LJM library error code {code} {_ERROR_NAMES[code]}")
        self.errorCode = code


@dataclass
class _Stream:
    addresses: Sequence[int]
    scans_per_read: int
    step_s: float
    channel_delay_s: float
    started_at: float
    scans_read: int = 0


class _LabJackTwin:
    LJMError = LJMError
    is_virtual = True
    device: ClassVar[Device]
    address: ClassVar[str]
    default_shunt_ohm = 5.0
    default_options: ClassVar[Mapping[str, Any]] = {}
    faults = frozenset(
        {"overload", "no_trigger", "stuck_marker", "gap", "timeout", "dropped_connection"}
        | {"host_buffer_full", "scan_overlap", "power_cycle"}
    )

    def __init__(self, probe: Probe, options: Mapping[str, Any]) -> None:
        self._probe, self._clock, self._options = probe, probe.clock, options
        self._is_open = False
        self._stream: _Stream | None = None
        self._driven_low: set[str] = set()
        self._registers = self._power_on_registers()

    @property
    def burden_ohm(self) -> float:
        return self._probe.shunt_ohm or 0.0

    def openS(self, device_type: str, link: str, identifier: str) -> int:
        asked = zip(
            (device_type, link, identifier), (self.device.name, "USB", self.address), strict=True
        )
        if any(given not in ("ANY", own) for given, own in asked):
            raise LJMError(1227)
        self._is_open = True
        return _HANDLE

    def close(self, handle: int) -> None:
        self._exchange(handle)
        self._is_open = False

    def getHandleInfo(self, handle: int) -> tuple[int, ...]:
        self._exchange(handle)
        return self.device.product_id, _USB, int(self.address), 0, 0, 64

    def eWriteName(self, handle: int, name: str, value: float) -> None:
        self._exchange(handle)
        if name in self.device.digital_lines:
            self._drive(name, low=not value)
        elif name not in self._registers:
            raise LJMError(1294)
        elif self._stream:
            raise LJMError(2605)
        else:
            self._registers[name] = float(np.float32(value))

    def eReadName(self, handle: int, name: str) -> float:
        return self.eReadNames(handle, 1, [name])[0]

    def eReadNames(self, handle: int, count: int, names: Sequence[str]) -> list[float]:
        self._exchange(handle)
        return [self._read(name) for name in names[:count]]

    def eStreamStart(
        self, handle: int, scans_per_read: int, count: int, addresses: Sequence[int], rate: float
    ) -> float:
        self._exchange(handle)
        if self._stream:
            raise LJMError(2605)
        if not set(addresses) <= {0, 2, 4, 6, datasheet.FIO_STATE}:
            raise LJMError(2607)
        if not 0 < rate * count <= self.device.samples_per_s:
            raise LJMError(2608)
        step_s = round(1 / rate / datasheet.TICK_S) * datasheet.TICK_S
        true_step_s = step_s * (1 + self._probe.error("time base", datasheet.TIME_BASE))
        delay_s = self.device.channel_delay_s(rate * count)
        self._stream = _Stream(
            addresses[:count], scans_per_read, true_step_s, delay_s, self._clock.now()
        )
        return 1 / step_s

    def eStreamRead(self, handle: int) -> tuple[Floats, int, int]:
        """Gives an array where the wrapper gives a list."""
        stream = self._stream
        if stream is None:
            raise LJMError(1303)
        if not stream.scans_read:
            self._probe.begin_record()
            # The device's clock runs free of the host's.
            stream.started_at += datasheet.APERTURE_S + self._probe.random.uniform(0, stream.step_s)
        first_s = stream.started_at + stream.scans_read * stream.step_s
        behind_s = self._clock.now() - (first_s + stream.scans_per_read * stream.step_s)
        self._fail_if_due(behind_s)
        self._clock.sleep(max(0.0, -behind_s))
        scans = np.empty((stream.scans_per_read, len(stream.addresses)))
        for column, address in enumerate(stream.addresses):
            at_s = first_s + column * stream.channel_delay_s
            scans[:, column] = self._sample(address, at_s, stream.step_s, len(scans))
        if self._probe.strikes("gap"):
            scans[len(scans) // 2 :][:10] = datasheet.LOST_SAMPLE
        stream.scans_read += len(scans)
        return scans.ravel(), 0, max(0, int(behind_s / stream.step_s))

    def eStreamStop(self, handle: int) -> None:
        self._exchange(handle)
        if self._stream is None:
            raise LJMError(2620)
        self._stream = None

    def _fail_if_due(self, behind_s: float) -> None:
        if self._probe.strikes("power_cycle"):
            self._registers = self._power_on_registers()
        if self._probe.strikes("timeout"):
            self._clock.sleep(_RECEIVE_TIMEOUT_S)
            raise LJMError(1263)
        if self._probe.strikes("dropped_connection"):
            self._is_open = False
            raise LJMError(1224)
        if self._probe.strikes("scan_overlap"):
            raise LJMError(2942)
        if self._probe.strikes("host_buffer_full") or behind_s > _HOST_BUFFER_S:
            self._stream = None
            raise LJMError(1301)

    def _sample(self, address: int, first_s: float, step_s: float, count: int) -> Any:
        if address == datasheet.FIO_STATE:  # the other lines are pulled up
            low = ~self._probe.marker_levels(first_s, step_s, count)
            return 0xFF - low * (1 << int(self._options["marker_line"][-1]))
        volts = np.zeros(count)
        if address == 2 * self._options["current_channel"]:
            volts = self._probe.mean_current(first_s, step_s, count, datasheet.APERTURE_S)
            if self._probe.has("overload"):  # throughout, since the host may keep any part
                volts[:] = OVERLOAD_A
            volts *= self.burden_ohm * self._options["amplifier_gain"]
        return self._convert(volts, self._registers.get(f"AIN{address // 2}_RANGE", 10))

    def _convert(self, volts: Floats, range_v: float) -> Floats:
        inputs = self.device.inputs
        used = next((one for one in inputs if one.range.full_scale >= 0.99 * range_v), inputs[-1])
        limits = used.range
        self._probe.distort(
            volts, f"{limits.full_scale} V", limits.gain, limits.offset, used.noise_v
        )
        top_v = _SATURATION * limits.full_scale
        code_v = 2 * top_v / 2**self.device.bits
        return quantise(volts.clip(-top_v, top_v), code_v)

    def _read(self, name: str) -> float:
        if name in self.device.digital_lines:
            self._drive(name, low=False)
            return 1.0
        if name not in self._registers:
            raise LJMError(1294)
        return self._registers[name]

    def _drive(self, line: str, low: bool) -> None:
        if low != (line in self._driven_low):
            self._driven_low ^= {line}
            if line == self.device.digital_lines[1]:
                self._probe.wires.drive_trigger(not low)

    def _exchange(self, handle: int) -> None:
        if handle != _HANDLE or not self._is_open:
            raise LJMError(1224)
        self._clock.sleep(_ROUND_TRIP_S)

    def _power_on_registers(self) -> dict[str, float]:
        names = ["SETTLING_US", "RESOLUTION_INDEX", "NUM_SCANS", "BUFFER_SIZE_BYTES"]
        registers: dict[str, float] = {}
        if self.device.has_amplifier:
            names += ["TRIGGER_INDEX", "CLOCK_SOURCE"]
            for channel in range(4):
                registers |= {f"AIN{channel}_RANGE": 10.0, f"AIN{channel}_NEGATIVE_CH": 199.0}
        return registers | {f"STREAM_{name}": 0.0 for name in names}


class T7Twin(_LabJackTwin):
    device = T7_DATA
    address = "470000001"


class T4Twin(_LabJackTwin):
    device = T4_DATA
    address = "440000001"
    # One code is 5 mV, or 1 mA in the bare shunt, so a T4 needs a current-sense amplifier.
    default_options: ClassVar[Mapping[str, Any]] = {"amplifier_gain": 25}
