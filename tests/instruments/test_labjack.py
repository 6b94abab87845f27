"""The LabJack drivers through the real `labjack-ljm` wrapper, with a twin as its C library."""

from contextlib import closing
from dataclasses import replace

import pytest
from labjack import ljm

from motebench_instruments.errors import BadRecord, InstrumentError
from motebench_instruments.interfaces import Acquisition, Connection
from motebench_instruments.registry import open_meter, open_trigger
from support.circuit import bench, take, window_charge


class NativeLibrary:
    """LJM's C functions, which take ctypes values and return an error code."""

    def __init__(self, twin):
        self.twin = twin

    def __getattr__(self, name):
        function = getattr(type(self), name.removeprefix("LJM_"))

        def call(*arguments):
            try:
                function(self, *(getattr(a, "_obj", getattr(a, "value", a)) for a in arguments))
            except self.twin.LJMError as error:
                return error.errorCode
            return 0

        return call

    def OpenS(self, kind, link, identifier, handle):
        handle.value = self.twin.openS(kind.decode(), link.decode(), identifier.decode())

    def Close(self, handle):
        self.twin.close(handle)

    def GetHandleInfo(self, handle, *fields):
        for field, value in zip(fields, self.twin.getHandleInfo(handle), strict=True):
            field.value = value

    def eWriteName(self, handle, name, value):
        self.twin.eWriteName(handle, name.decode(), value)

    def eReadName(self, handle, name, value):
        value.value = self.twin.eReadName(handle, name.decode())

    def eReadNames(self, handle, count, names, values, _error_address):
        values[:] = self.twin.eReadNames(handle, count, [name.decode() for name in names])

    def eStreamStart(self, handle, scans, count, addresses, rate):
        rate.value = self.twin.eStreamStart(handle, scans, count, list(addresses), rate.value)

    def eStreamRead(self, handle, data, device_backlog, host_backlog):
        data[:], device_backlog.value, host_backlog.value = self.twin.eStreamRead(handle)

    def eStreamStop(self, handle):
        self.twin.eStreamStop(handle)


@pytest.mark.parametrize("model", ["t7", "t4"])
def test_a_record_through_the_real_wrapper(monkeypatch, model):
    with bench(model, systematic_errors=False) as b:
        b.meter.close()
        b.trigger.close()
        monkeypatch.setattr(ljm.ljm, "_staticLib", NativeLibrary(b.rack.ljm))
        b.meter = open_meter(b.rack.meter, b.circuit)
        b.trigger = open_trigger(b.rack.trigger, b.circuit)
        with closing(b.meter), closing(b.trigger):
            wanted = Acquisition(0.03, 0.02)
            for fault in ("gap", "host_buffer_full", "dropped_connection"):
                b.rack.inject(fault)
                with pytest.raises(BadRecord):
                    take(b, wanted)
            assert window_charge(take(b, wanted), 0.01) == pytest.approx(2e-4, rel=0.01)


def test_a_missing_native_library_says_what_to_install(monkeypatch):
    monkeypatch.setattr(ljm.ljm, "_staticLib", None)
    with pytest.raises(InstrumentError, match="LJM software installer"):
        open_trigger(Connection("t7", "470000001"), None)


def test_the_trigger_outlives_the_meter_on_one_device():
    with bench("t7") as b:
        b.meter.close()
        b.trigger.pulse()
        assert b.circuit.trigger_levels == [False, True]


def test_the_step_is_the_one_that_the_device_reports(monkeypatch):
    with bench("t7") as b:
        start = b.rack.ljm.eStreamStart
        monkeypatch.setattr(b.rack.ljm, "eStreamStart", lambda *a: start(*a[:-1], 0.97 * a[-1]))
        assert take(b, Acquisition(0.03, 0.02)).step_s == pytest.approx(20.6e-6)


def test_another_device_is_not_opened():
    with bench("t7") as b:
        for changes in ({"model": "t4"}, {"address": "470000002"}):
            with pytest.raises(InstrumentError, match="NOT_FOUND; check its cable"):
                open_meter(replace(b.rack.meter, **changes), b.circuit, b.rack.ljm)
