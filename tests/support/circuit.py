"""A load with a known current, for virtual instruments to measure."""

from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import numpy as np

from motebench_instruments.registry import open_meter, open_supply, open_trigger
from motebench_instruments.virtual import VirtualRack


class Circuit:
    """Wires and clock. Each falling edge of the trigger plays `burst`: (seconds, amperes) pairs."""

    def __init__(self):
        self.time = 0.0
        self.volts = 0.0
        self.idle_a = 20e-6
        self.burst = [(0.01, 0.02)]
        self.marker_rests_high = False
        self.trigger_levels = []
        self._times, self._amperes, self._edges = [0.0], [0.0], []

    def now(self):
        return self.time

    def sleep(self, seconds):
        assert seconds >= 0
        self.time += seconds

    def current(self, start_s, end_s):
        assert start_s <= end_s <= self.time
        first = np.searchsorted(self._times, start_s, "right") - 1
        last = np.searchsorted(self._times, end_s, "right")
        return np.array(self._times[first:last]), np.array(self._amperes[first:last])

    def marker(self, start_s, end_s):
        assert start_s <= end_s <= self.time
        first, last = np.searchsorted(self._edges, [start_s, end_s], "right")
        return bool(first % 2) != self.marker_rests_high, np.array(self._edges[first:last])

    def drive_trigger(self, level):
        self.trigger_levels.append(level)
        if level or not self.volts:
            return
        at = self.time + 13e-6
        self._times, self._amperes, self._edges = [0.0], [self.idle_a], [at]
        for seconds, amperes in self.burst:
            self._times.append(at)
            self._amperes.append(amperes)
            at += seconds
        self._times.append(at)
        self._amperes.append(self.idle_a)
        self._edges.append(at)

    def set_power(self, volts):
        self.volts = volts
        self._times, self._amperes, self._edges = [0.0], [self.idle_a if volts else 0.0], []


@contextmanager
def bench(model, seed=1, **rack_options):
    circuit = Circuit()
    with ExitStack() as stack:
        rack = stack.enter_context(VirtualRack(model, circuit, circuit, seed, **rack_options))
        meter = stack.enter_context(closing(open_meter(rack.meter, circuit, rack.ljm)))
        supply = stack.enter_context(closing(open_supply(rack.supply, circuit)))
        trigger = stack.enter_context(closing(open_trigger(rack.trigger, circuit, rack.ljm)))
        circuit.marker_rests_high = meter.triggers_on_falling_edge_only
        supply.switch_on(3.0, 0.1)
        yield SimpleNamespace(
            circuit=circuit, rack=rack, meter=meter, supply=supply, trigger=trigger
        )


def take(bench, acquisition):
    bench.meter.configure(acquisition)
    bench.meter.arm()
    if acquisition.on_marker:
        bench.trigger.pulse()
    return bench.meter.fetch()


def window_charge(record, duration_s, zero_a=0.0, jitter_s=0.0):
    """Over the marker; or, without one, over a known duration from its whole samples."""
    current = record.current_a.astype(float) - zero_a
    times = record.start_s + np.arange(len(current)) * record.step_s
    if record.marker is None:
        inside = current[times + record.aperture_s / 2 + jitter_s < duration_s]
        head_s = record.start_s - record.step_s / 2
        tail_s = duration_s - head_s - len(inside) * record.step_s
        return inside[0] * head_s + inside.sum() * record.step_s + inside[-1] * tail_s
    rise, fall = times[np.flatnonzero(np.diff(record.marker))] + record.marker_delay_s
    charge = np.interp([rise, fall], times, np.cumsum(current) * record.step_s)
    return charge[1] - charge[0]
