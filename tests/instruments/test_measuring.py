"""Each driver with its twin, against a load whose current is known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motebench_instruments.errors import InstrumentError, Overload
from motebench_instruments.interfaces import Acquisition
from motebench_instruments.registry import METERS
from motebench_instruments.tektronix import twin as tektronix
from support.circuit import bench, take, window_charge

every_meter = pytest.mark.parametrize("model", METERS)
PACKET = [(0.002, 0.016), (0.026, 0.0214)]
CIPHER = [(0.05, 0.002)]


def zero(b, peak_a, records=1):
    b.supply.switch_off()
    quiet = Acquisition(peak_a, 0.1, on_marker=False)
    zero_a = np.mean([take(b, quiet).current_a.mean(dtype=float) for _ in range(records)])
    b.supply.switch_on(3.0, 0.1)
    return zero_a


def relative_error(b, burst, peak_a=0.03, records=10):
    b.circuit.burst = burst
    duration_s = sum(seconds for seconds, _ in burst)
    wanted, zero_a = Acquisition(peak_a, 1.2 * duration_s), zero(b, peak_a, records)
    jitter_s = b.meter.configure(wanted).accuracy.start_s
    charges = [window_charge(take(b, wanted), duration_s, zero_a, jitter_s) for _ in range(records)]
    return np.mean(charges) / sum(seconds * amperes for seconds, amperes in burst) - 1


@every_meter
@pytest.mark.parametrize("burst", [PACKET, CIPHER], ids=["packet", "cipher"])
def test_charge_is_true_without_systematic_errors(model, burst):
    with bench(model, systematic_errors=False) as b:
        assert abs(relative_error(b, burst)) < (0.01 if model in ("34401a", "34461a") else 0.001)


@every_meter
def test_stated_accuracy_holds_and_is_not_padded(model):
    offsets, gains = [], []
    for seed in range(12):
        with bench(model, seed, shunt_tolerance=0) as b:
            b.circuit.burst = [(10.0, 0.028)]
            steady = Acquisition(0.03, 1.5, on_marker=False)
            stated = b.meter.configure(steady)
            b.supply.switch_off()
            dark = take(b, steady).current_a.mean(dtype=float)
            b.supply.switch_on(3.0, 0.1)
            b.trigger.pulse()
            b.circuit.sleep(0.01)
            lit = take(b, steady).current_a.mean(dtype=float)
            offsets.append(abs(dark) / stated.accuracy.offset_a)
            gains.append(abs((lit - dark) / 0.028 - 1) / stated.accuracy.gain)
            burden_error = b.rack.true_burden_ohm / stated.burden_ohm - 1
            assert abs(burden_error) <= stated.accuracy.burden
    assert 0.6 < max(offsets) < 1.02
    assert 0.6 < max(gains) < 1.1  # with the noise of one record


@every_meter
@settings(max_examples=8)
@given(log_peak=st.floats(-5.3, -1.23), log_duration=st.floats(-4, 1.77))
def test_any_window_is_covered_with_zero_and_the_peak_on_scale(model, log_peak, log_duration):
    peak_a, duration_s = 10**log_peak, 10**log_duration
    with bench(model, seed=round(1000 * log_duration)) as b:
        b.circuit.burst = [(0.9 * duration_s, peak_a)]
        wanted = Acquisition(peak_a, duration_s, samples=2000)
        stated = b.meter.configure(wanted)
        b.supply.switch_off()
        dark = Acquisition(peak_a, 0.01, on_marker=False)
        take(b, dark)
        assert b.meter.configure(dark).range_a == stated.range_a >= peak_a * 0.999
        b.circuit.idle_a = 0.0
        b.supply.switch_on(3.0, 0.1)
        record = take(b, wanted)
        assert record.start_s + len(record.current_a) * record.step_s >= duration_s
        assert record.step_s == pytest.approx(stated.step_s, rel=1e-4)
        assert peak_a * stated.burden_ohm <= 0.3
        if b.meter.has_marker_channel:
            assert not record.marker[:3].any()
            high_s = record.marker.sum() * record.step_s
            assert high_s == pytest.approx(0.9 * duration_s, abs=1.5 * record.step_s, rel=1e-4)


@every_meter
def test_a_record_depends_on_the_seeds_alone(model):
    def record_after(history, seed):
        with bench(model, seed=3) as b:
            history(b)
            b.meter.forget()
            b.circuit.time = 0.0
            b.rack.reseed(seed)
            return take(
                b, Acquisition(0.03, 0.02, samples=1000)
            ).current_a.tobytes(), b.circuit.time

    def busy_day(b):
        take(b, Acquisition(0.001, 0.3, on_marker=False, samples=1000))
        b.rack.inject("timeout")
        with pytest.raises(InstrumentError):
            take(b, Acquisition(0.03, 0.02, samples=1000))

    fresh = record_after(lambda b: None, 7)
    assert record_after(busy_day, 7) == fresh
    assert record_after(lambda b: None, 8)[0] != fresh[0]


@every_meter
def test_a_current_beyond_the_range_is_an_overload(model):
    with bench(model) as b:
        b.circuit.burst = [(0.01, 0.5)]
        with pytest.raises(Overload):
            take(b, Acquisition(0.002, 0.02, samples=1000))


@every_meter
def test_what_no_setting_can_hold_is_refused(model):
    with bench(model) as b:
        with pytest.raises(InstrumentError, match="no range"):
            b.meter.configure(Acquisition(50, 0.01))
        with pytest.raises(InstrumentError, match="records at most"):
            b.meter.configure(Acquisition(0.01, 1.01 * b.meter.longest_record_s))
        for nonsense in (0, -1, float("nan")):
            with pytest.raises(InstrumentError, match="above zero"):
                b.meter.configure(Acquisition(0.01, nonsense))
        with pytest.raises(InstrumentError, match="armed"):
            b.meter.fetch()
        longest = b.meter.configure(Acquisition(0.01, b.meter.longest_record_s))
        assert longest.samples * longest.step_s >= b.meter.longest_record_s >= 60


@pytest.mark.parametrize("model", ["34401a", "34465a", "34461a", "dmm6500"])
def test_a_multimeter_reads_an_external_shunt(model):
    with bench(model, systematic_errors=False, shunt_ohm=2.0) as b:
        assert abs(relative_error(b, CIPHER)) < 0.005
        assert b.rack.true_burden_ohm == 2.0


@pytest.mark.parametrize(
    ("model", "options"),
    [
        *[
            (
                scope,
                {
                    "current_channel": 4,
                    "marker_channel": 3,
                    "current_probe": 10,
                    "marker_probe": 10,
                },
            )
            for scope in ("infiniivision", "tektronix", "ds1000z")
        ],
        ("t7", {"current_channel": 2, "marker_line": "fio3", "differential": True}),
        ("dmm6500", {"rear": True}),
    ],
)
def test_other_wiring_gives_the_same_charge(model, options):
    with bench(model, systematic_errors=False, options=options) as b:
        assert abs(relative_error(b, PACKET, records=2)) < 0.003


def test_the_tds_dialect(monkeypatch):
    monkeypatch.setattr(tektronix, "TektronixTwin", tektronix.TdsTwin)
    with bench("tektronix", systematic_errors=False) as b:
        assert "TDS 2022C" in b.meter.identity
        assert abs(relative_error(b, PACKET)) < 0.002


def test_a_deep_rigol_record_is_read_in_chunks():
    with bench("ds1000z", systematic_errors=False) as b:
        record = take(b, Acquisition(0.03, 0.02, samples=600_000))
        assert len(record.current_a) == 600_000
        assert window_charge(record, 0.01) == pytest.approx(0.01 * 0.02, rel=1e-3)


def test_a_record_larger_than_the_socket_buffers_arrives_whole():
    with bench("dmm6500", systematic_errors=False) as b:
        record = take(b, Acquisition(0.03, 2.0, samples=2_000_000))
        assert window_charge(record, 0.01) == pytest.approx(0.01 * 0.02, rel=1e-3)


def test_one_power_line_cycle_gives_sixty_readings_a_second():
    with bench("34401a", options={"nplc": 1}) as b:
        record = take(b, Acquisition(0.03, 1.0))
        assert record.step_s == record.aperture_s == b.meter.shortest_step_s == 1 / 60
        assert b.meter.longest_record_s == 8.5


def test_rs232_takes_its_time_on_the_clock():
    with bench("34401a", options={"link": "rs232", "nplc": 0.02}) as b:
        began = b.circuit.time
        assert len(take(b, Acquisition(0.03, 0.51)).current_a) == 512
        assert 512 * 16 * 11 / 9600 < b.circuit.time - began < 12


def test_sleep_current_is_read_on_a_range_of_its_own():
    with bench("34465a") as b:
        zero_a = zero(b, 50e-6)
        record = take(b, Acquisition(50e-6, 0.1, on_marker=False))
        assert record.current_a.mean() - zero_a == pytest.approx(b.circuit.idle_a, rel=1e-3)


def test_a_range_whose_burden_would_starve_the_load_is_passed_over():
    with bench("34401a") as b:
        assert b.meter.configure(Acquisition(0.03, 0.1)).range_a == 0.1
        assert b.meter.configure(Acquisition(0.09, 0.1)).range_a == 1
