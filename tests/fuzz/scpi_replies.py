"""SCPI drivers against a mock of PyVISA, which replays a session with the instrument's twin.
The input is the model, the index of a reply, and bytes that replace the start of that reply."""

import functools
import math
import struct
import warnings
from contextlib import closing, contextmanager
from dataclasses import astuple
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pyvisa

from motebench_instruments.errors import InstrumentError
from motebench_instruments.interfaces import Acquisition
from motebench_instruments.registry import open_meter, open_supply
from motebench_instruments.virtual import VirtualRack
from support.circuit import Circuit

MODELS = ("infiniivision", "tektronix", "ds1000z", "34401a", "34465a", "34461a", "dmm6500")
CHOICE = struct.Struct("<BH")
REPLACED_BYTES = 400  # leaves the bulk of a waveform alone
WANTED = Acquisition(peak_a=0.03, duration_s=0.02, samples=100)


def converse(meter_connection, supply_connection, clock, pulse):
    with closing(open_supply(supply_connection, clock)) as supply:
        supply.switch_on(3.0, 0.1)
        with closing(open_meter(meter_connection, clock)) as meter:
            settings = meter.configure(WANTED)
            meter.arm()
            pulse(meter)
            return settings, meter.fetch(), supply.voltage()


@functools.cache
def recorded(model):
    """The connections, and each reply with its address and the time at which it was read."""
    circuit, replies = Circuit(), []
    resources = pyvisa.resources.MessageBasedResource

    def noting(method):
        def read(resource, *arguments, **options):
            data = method(resource, *arguments, **options)
            replies.append((resource.resource_name.split("::")[2], circuit.now(), data))
            return data

        return read

    def pulse(meter):
        circuit.marker_rests_high = meter.triggers_on_falling_edge_only
        circuit.drive_trigger(False)

    readers = {name: noting(getattr(resources, name)) for name in ("read_raw", "read_bytes")}
    with VirtualRack(model, circuit, circuit, 1) as rack, mock.patch.multiple(resources, **readers):
        converse(rack.meter, rack.supply, circuit, pulse)
        return rack.meter, rack.supply, replies


class Replay:
    """A resource whose replies form one stream, so that a wrong length shifts all that follow."""

    def __init__(self, replies, clock):
        self._replies, self._clock, self._pending = iter(replies), clock, b""

    def _receive(self):
        time, data = next(self._replies, (None, b""))
        if time is None:
            raise pyvisa.VisaIOError(pyvisa.constants.StatusCode.error_timeout)
        self._clock.sleep(max(0.0, time - self._clock.now()))
        self._pending += data

    def read_raw(self):
        while b"\n" not in self._pending:
            self._receive()
        return self.read_bytes(self._pending.index(b"\n") + 1)

    def read_bytes(self, count, **_):
        while len(self._pending) < count:
            self._receive()
        data, self._pending = self._pending[:count], self._pending[count:]
        return data

    def _ignore(self, *_):
        pass

    write_raw = set_visa_attribute = clear = close = _ignore


@contextmanager
def replaying(replies, clock):
    def open_resource(address, **_):
        port = address.split("::")[2]
        return streams[port]

    streams = {
        port: Replay([(time, data) for source, time, data in replies if source == port], clock)
        for port in {port for port, _, _ in replies}
    }
    manager = SimpleNamespace(open_resource=open_resource)
    with mock.patch("pyvisa.ResourceManager", lambda _: manager):
        yield


def seeds():
    return [
        CHOICE.pack(number, index) + data[:REPLACED_BYTES]
        for number, model in enumerate(MODELS)
        for index, (_, _, data) in enumerate(recorded(model)[2])
    ]


def check(data):
    number, index = CHOICE.unpack_from(data.ljust(CHOICE.size))
    meter, supply, original = recorded(MODELS[number % len(MODELS)])
    replies, index, clock = list(original), index % len(original), Circuit()
    port, time, reply = replies[index]
    replies[index] = port, time, data[CHOICE.size :] + reply[REPLACED_BYTES:]
    with replaying(replies, clock), warnings.catch_warnings(action="error"):
        try:
            settings, record, voltage = converse(meter, supply, clock, lambda _: None)
        except InstrumentError:
            return False
    amounts = (settings.range_a, settings.step_s, settings.aperture_s, settings.samples)
    assert all(0 < amount < math.inf for amount in (*amounts, record.step_s, record.aperture_s))
    assert all(map(math.isfinite, (*astuple(settings.accuracy), *astuple(voltage), record.start_s)))
    assert len(record.current_a) and np.abs(record.current_a).max() < 10 * settings.range_a
    assert record.marker is None or len(record.marker) == len(record.current_a)
    assert clock.now() < 600, "a reply made the driver wait"
    return True
