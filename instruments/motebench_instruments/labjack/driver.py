"""A free-running stream of one analog input and the digital port, cut at the marker."""

import math
from contextlib import suppress
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from motebench_instruments.clock import Clock
from motebench_instruments.errors import BadRecord, InstrumentError
from motebench_instruments.interfaces import Accuracy, Acquisition, Connection, Record, Settings
from motebench_instruments.labjack import datasheet
from motebench_instruments.labjack.datasheet import T4_DATA, T7_DATA, Device, Input
from motebench_instruments.labjack.handle import NOT_STREAMING, TOO_FAST, Handle, error_code
from motebench_instruments.meter import SAMPLES_BEFORE_EDGE, BaseMeter
from motebench_instruments.options import Between, OneOf, Option, read_options
from motebench_instruments.ranges import at_least

_LINK = OneOf("usb", ("usb", "ethernet", "wifi"))
_SINGLE_ENDED = 199
_ADDRESSES = 2
_HEADROOM = 0.98
# Samples are instants, not means, so even a long record is taken at no less than 5,000 a second.
_RATES = (5_000.0, 10_000.0, 20_000.0, 25_000.0, 50_000.0)
_SLOWEST_RATE = 500.0
_PULSE_S = 1e-3


def _meter_options(device: Device) -> dict[str, Option]:
    options: dict[str, Option] = {
        "link": _LINK,
        "current_channel": OneOf(0, (0, 1, 2, 3)),
        "marker_line": OneOf(device.digital_lines[0], device.digital_lines),
        "amplifier_gain": Between(1, 0.1, 10_000),
    }
    if device.has_amplifier:
        options["differential"] = OneOf(False, (False, True))
    return options


class _LabJackMeter(BaseMeter):
    uses_ljm = True
    has_marker_channel = True
    longest_record_s = 3600.0
    device: ClassVar[Device]
    valid_options: ClassVar[dict[str, Option]]

    def __init__(self, connection: Connection, clock: Clock, ljm: Any = None) -> None:
        super().__init__(connection, clock)
        self.title = f"LabJack {self.device.name}"
        self._options = read_options(connection, self.valid_options)
        self._channel: int = self._options["current_channel"]
        if self._options.get("differential") and self._channel % 2:
            raise InstrumentError("a differential input needs an even current_channel")
        self._volts_per_amp: float = self._required_shunt() * self._options["amplifier_gain"]
        self._top_rate = self.device.samples_per_s / _ADDRESSES
        self.shortest_step_s = 1 / self._top_rate
        self._registers: dict[str, float] = {}
        self._actual_rates: dict[float, float] = {}
        self._closed = False
        self._handle = Handle(ljm, self.device, connection.address, self._options["link"])
        self.identity = self._handle.identity

    def close(self) -> None:
        if not self._closed:
            self._closed, self._in_known_state = True, False
            with suppress(InstrumentError):
                self._stop_stream()
            self._handle.close()

    def _restart(self) -> None:
        self._stop_stream()
        self._registers, self._actual_rates = {}, {}
        self._handle.call("eReadName", self._options["marker_line"])  # makes it an input

    def _configure(self, acquisition: Acquisition) -> Settings:
        limits = self._input_for(acquisition.peak_a).range
        registers = self._registers_for(limits.full_scale)
        if registers != self._registers:
            self._handle.set(registers)
            self._registers = registers
        wanted_rate = at_least(_RATES, acquisition.samples / acquisition.duration_s)
        self._rate = min(wanted_rate, self._top_rate)
        if self._rate not in self._actual_rates:  # only a started stream tells its rate
            self._actual_rates[self._rate] = self._start_stream(scans_per_read=100)
            self._stop_stream()
        step_s = 1 / self._actual_rates[self._rate]
        return Settings(
            range_a=limits.full_scale / self._volts_per_amp,
            step_s=step_s,
            aperture_s=datasheet.APERTURE_S,
            samples=math.ceil(acquisition.duration_s / step_s) + SAMPLES_BEFORE_EDGE + 2,
            burden_ohm=self._required_shunt(),
            accuracy=Accuracy(
                limits.gain, limits.offset / self._volts_per_amp, datasheet.TIME_BASE
            ),
            details={name: f"{value:g}" for name, value in registers.items()},
        )

    def _input_for(self, peak_a: float) -> Input:
        for each in self.device.inputs:
            most_a = _HEADROOM * each.range.full_scale / self._volts_per_amp
            if peak_a <= most_a:
                return each
        raise self._no_range(peak_a, most_a)

    def _registers_for(self, range_v: float) -> dict[str, float]:
        registers: dict[str, float] = {
            "STREAM_SETTLING_US": 0,
            "STREAM_RESOLUTION_INDEX": 0,
            "STREAM_NUM_SCANS": 0,
            "STREAM_BUFFER_SIZE_BYTES": datasheet.LARGEST_BUFFER_BYTES,
        }
        if self.device.has_amplifier:
            negative = self._channel + 1 if self._options["differential"] else _SINGLE_ENDED
            registers["STREAM_TRIGGER_INDEX"] = registers["STREAM_CLOCK_SOURCE"] = 0
            registers[f"AIN{self._channel}_RANGE"] = range_v
            registers[f"AIN{self._channel}_NEGATIVE_CH"] = negative
        return registers

    def _arm(self, acquisition: Acquisition, settings: Settings) -> None:
        read_s = min(max(acquisition.duration_s / 4, 0.005), 0.5)
        self._step_s = 1 / self._start_stream(math.ceil(read_s / settings.step_s))
        self._clock.sleep((SAMPLES_BEFORE_EDGE + 2) * self._step_s)

    def _start_stream(self, scans_per_read: int) -> float:
        # The analog input goes first: only there can the device mark lost scans.
        addresses = [2 * self._channel, datasheet.FIO_STATE]
        rate = self._stream_call("eStreamStart", scans_per_read, _ADDRESSES, addresses, self._rate)
        if not 0.9 * self._rate < rate < 1.1 * self._rate:
            raise InstrumentError(f"the {self.title} scans at {rate:g} Hz, not {self._rate:g} Hz")
        return float(rate)

    def _stream_call(self, function: str, *arguments: Any) -> Any:
        """Whether the amplified ranges keep the top rate is not documented, so learn it."""
        try:
            return self._handle.call(function, *arguments)
        except BadRecord as error:
            if error_code(error) in TOO_FAST:
                self._top_rate = max(self._rate / 2, _SLOWEST_RATE)
                self.shortest_step_s = 1 / self._top_rate
            raise

    def _stop_stream(self) -> None:
        try:
            self._handle.call("eStreamStop")
        except BadRecord as error:
            if error_code(error) not in NOT_STREAMING:
                raise

    def _fetch(self, acquisition: Acquisition, settings: Settings, armed_at: float) -> Record:
        try:
            volts, marker = self._read_scans(acquisition, settings.samples)
        finally:
            with suppress(InstrumentError):  # the next start reports a stream that still runs
                self._stop_stream()
        if changed := self._handle.changed(self._registers):
            raise BadRecord(f"the {self.title}'s {changed} changed during the record")
        current = volts / np.float32(self._volts_per_amp)
        # The converter saturates with no flag.
        if np.abs(current).max() >= 0.999 * settings.range_a:
            raise self._overload(settings)
        delay_s = self.device.channel_delay_s(_ADDRESSES / self._step_s)
        start_s = -(SAMPLES_BEFORE_EDGE - 0.5) * self._step_s - delay_s
        return Record(
            current,
            marker,
            self._step_s,
            settings.aperture_s,
            start_s=start_s if acquisition.on_marker else 0.0,
            marker_delay_s=delay_s,
        )

    def _read_scans(
        self, wanted: Acquisition, count: int
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        blocks = [self._read_to_edge(wanted) if wanted.on_marker else self._read_block()]
        held = len(blocks[0])
        while held < count:
            blocks.append(self._read_block())
            held += len(blocks[-1])
        scans = np.concatenate(blocks)[:count]
        return scans[:, 0], self._marker_of(scans)

    def _read_to_edge(self, wanted: Acquisition) -> NDArray[np.float32]:
        """The scans from just before the marker's rising edge to the end of that read."""
        scans = np.empty((0, _ADDRESSES), np.float32)
        waited_s = 0.0
        while waited_s < wanted.wait_s + 0.1:
            block = self._read_block()
            waited_s += len(block) * self._step_s
            scans = np.concatenate((scans[-SAMPLES_BEFORE_EDGE:], block))
            levels = self._marker_of(scans)[SAMPLES_BEFORE_EDGE - 1 :]
            rising = np.flatnonzero(levels[1:] > levels[:-1])
            if len(rising):
                return scans[rising[0] :]
        raise self._no_trigger(wanted)

    def _read_block(self) -> NDArray[np.float32]:
        values = np.asarray(self._stream_call("eStreamRead")[0], np.float32)
        if not len(values) or len(values) % _ADDRESSES:
            raise BadRecord(f"the {self.title} sent part of a scan")
        if (values == datasheet.LOST_SAMPLE).any():
            raise BadRecord(f"the {self.title} lost scans, as its buffer overflowed")
        return values.reshape(-1, _ADDRESSES)

    def _marker_of(self, scans: NDArray[np.float32]) -> NDArray[np.bool_]:
        bit = 1 << int(self._options["marker_line"][-1])
        return (scans[:, 1].astype(np.int32) & bit).astype(np.bool_)


class T7(_LabJackMeter):
    device = T7_DATA
    valid_options = _meter_options(T7_DATA)


class T4(_LabJackMeter):
    device = T4_DATA
    valid_options = _meter_options(T4_DATA)


class _LabJackTrigger:
    """The line rests as an input, held up by its 100 kΩ. A 3.3 V output would feed the mote."""

    uses_ljm = True
    device: ClassVar[Device]

    def __init__(self, connection: Connection, clock: Clock, ljm: Any = None) -> None:
        lines = self.device.digital_lines
        options = read_options(connection, {"link": _LINK, "line": OneOf(lines[1], lines)})
        self._clock, self._line = clock, options["line"]
        self._handle = Handle(ljm, self.device, connection.address, options["link"])
        self.identity = self._handle.identity
        self._release()

    def pulse(self) -> None:
        try:
            self._handle.call("eWriteName", self._line, 0)
            self._clock.sleep(_PULSE_S)
        finally:
            self._release()

    def close(self) -> None:
        self._handle.close()

    def _release(self) -> None:
        self._handle.call("eReadName", self._line)  # reading a line makes it an input


class T7Trigger(_LabJackTrigger):
    device = T7_DATA


class T4Trigger(_LabJackTrigger):
    device = T4_DATA
