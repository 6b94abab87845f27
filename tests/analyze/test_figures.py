import json
import subprocess
import sys

import numpy as np
import pytest

from motebench.errors import MotebenchError
from motebench.imported import stored, sweep, text
from motebench.imported.analyze import analyze
from motebench.imported.envelope import MAX_POINTS, Envelope
from motebench.imported.plot import draw
from motebench.imported.present import as_text
from motebench.imported.record import Options
from motebench.imported.units import parse_quantity
from support.captures import AMPERES, LAYOUTS, MARKER, write_stored

BY_MARKER = Options(marker="marker", supply_v=3)
BY_THRESHOLD = Options(threshold_a=0.01, supply_v=3)


def write(folder, current=AMPERES, marker=MARKER, times=None):
    samples = zip(times or range(len(current)), current, marker, strict=True)
    path = folder / "capture.csv"
    path.write_text("time_ms,current_a,marker\n" + "".join(f"{t},{a},{m}\n" for t, a, m in samples))
    return path


def changed(values, index, value):
    return [*values[:index], value, *values[index + 1 :]]


def charges(found):
    return [window.charge_c for window in found.windows]


@pytest.mark.parametrize("options", [BY_MARKER, BY_THRESHOLD])
@pytest.mark.parametrize(
    ("cell", "fault"),
    [
        *((cell, "over range") for cell in ("∞", "-∞", "Infinity", "+9.9E+37", "-9.9E37", "OVLD")),
        *((cell, "gap") for cell in ("", "NaN", "9.91E37")),
    ],
)
def test_a_bad_sample_leaves_its_window_without_figures(tmp_path, options, cell, fault):
    found = analyze(write(tmp_path, changed(AMPERES, 3, cell)), options)
    spoilt, whole = found.windows
    assert (spoilt.faults, spoilt.charge_c, spoilt.energy_j) == ((fault,), None, None)
    assert whole.energy_j == pytest.approx(120e-6)
    assert found.mean == pytest.approx((sum(AMPERES) - 0.02) / 11)
    assert fault in as_text(found)


def test_the_baseline_comes_from_a_marker_or_the_user_but_not_from_a_threshold(tmp_path):
    path = write(tmp_path)
    given = Options(threshold_a=0.01, supply_v=3, idle_a=0.001)
    above = [analyze(path, o).windows[0].net_energy_j for o in (BY_MARKER, BY_THRESHOLD, given)]
    assert above == pytest.approx([3 * 72e-6, None, 3 * 76e-6])


def test_a_lost_marker_sample_spoils_the_window_beside_it(tmp_path):
    found = analyze(write(tmp_path, marker=changed(MARKER, 6, "")), BY_MARKER)
    assert charges(found) == pytest.approx([None, 40e-6])


def test_a_gap_in_time_is_bridged_only_on_request(tmp_path):
    path = write(tmp_path, times=[0, 1, 2, 3, *range(5, 13)])
    found = analyze(path, BY_MARKER)
    assert (found.gap_count, charges(found)) == (1, pytest.approx([None, 40e-6]))
    assert analyze(path, Options()).total.charge_c is None
    bridged = analyze(path, Options(marker="marker", max_step_s=2.5e-3))
    assert charges(bridged) == pytest.approx([100e-6, 40e-6])


def test_windows_that_the_record_cuts_short_have_no_figures(tmp_path):
    found = analyze(write(tmp_path), Options(marker="marker", active_low=True))
    assert [w.faults for w in found.windows] == [("no start edge",), (), ("no end edge",)]
    assert charges(found) == pytest.approx([None, 6e-6, None])


def test_samples_at_full_scale_are_over_range(tmp_path):
    path = write(tmp_path, changed(AMPERES, 9, 0.025))
    found = analyze(path, Options(marker="marker", full_scale=0.025))
    assert charges(found) == pytest.approx([80e-6, None])


def test_the_whole_record_agrees_with_numpy(tmp_path):
    random = np.random.default_rng(1)
    times, current = np.cumsum(random.uniform(0.9, 1.1, 200)), random.random(200)
    found = analyze(write(tmp_path, current, [0] * 200, list(times)), Options())
    assert found.total.charge_c == pytest.approx(np.trapezoid(current, times * 1e-3), rel=1e-12)


def test_noise_on_a_dead_marker_makes_no_windows(tmp_path):
    path = write(tmp_path, marker=[0.04 * high for high in MARKER])
    with pytest.raises(MotebenchError, match=r"no edges.*--marker-level"):
        analyze(path, BY_MARKER)
    found = analyze(path, Options(marker="marker", marker_level=0.02))
    assert charges(found) == pytest.approx([80e-6, 40e-6])


def test_the_marker_level_comes_from_the_whole_file(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 40)
    path = write(tmp_path, [0.02] * 12, [0, 0.8, 0, 0.8, 0, 0, 0, 5, 5, 5, 0, 0])
    assert charges(analyze(path, BY_MARKER)) == pytest.approx([60e-6])


def test_hysteresis_keeps_a_noisy_window_in_one_piece(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 30)
    path = write(tmp_path, changed(changed(AMPERES, 3, 0.009), 7, 0.009))
    assert len(analyze(path, BY_THRESHOLD).windows) == 3
    found = analyze(path, Options(threshold_a=0.01, hysteresis_a=0.002))
    assert charges(found) == pytest.approx([69e-6, 40e-6])


@pytest.mark.parametrize("options", [BY_MARKER, BY_THRESHOLD])
def test_too_many_windows_are_refused(tmp_path, monkeypatch, options):
    monkeypatch.setattr(sweep, "MAX_WINDOWS", 1)
    with pytest.raises(MotebenchError, match="limit of 1 windows"):
        analyze(write(tmp_path), options)


@pytest.mark.parametrize("chunk_samples", [1, 5, 100])
def test_a_stored_capture_brings_its_own_circuit(tmp_path, monkeypatch, chunk_samples):
    monkeypatch.setattr(stored, "CHUNK_SAMPLES", chunk_samples)
    found = analyze(write_stored(tmp_path / "a.h5", zero_a=0.005), Options())
    first = found.windows[0]
    assert (found.mean, first.start_s) == pytest.approx((0.011, 1.5e-3))
    assert first.energy_j == pytest.approx(2.8 * 80e-6)
    assert first.net_energy_j == pytest.approx(2.8 * 80e-6 - 2.99 * 4e-6)


def test_a_stored_capture_without_a_marker_is_cut_by_threshold(tmp_path):
    path = write_stored(tmp_path / "a.h5", changed(AMPERES, 9, np.inf), marker=None)
    assert charges(analyze(path, BY_THRESHOLD)) == pytest.approx([80e-6, None])
    assert analyze(path, Options(channel="idle")).total.charge_c == pytest.approx(5e-6)


def test_the_envelope_stays_small_and_keeps_a_single_peak():
    values = np.zeros(100_000)
    values[12_345] = 7
    envelope = Envelope()
    for part in np.split(np.arange(100_000), 10):
        envelope.add(part, values[part])
    assert len(envelope.times_s) <= MAX_POINTS
    assert envelope.high.max() == 7
    assert 0 <= 12_345 - envelope.times_s[envelope.high.argmax()] < envelope.samples_per_point


def test_the_plot_labels_each_window(tmp_path):
    found = analyze(write(tmp_path, changed(AMPERES, 3, "inf")), BY_MARKER, outline=True)
    figure = draw(found, BY_MARKER, r"$\bad$.csv")
    figure.savefig(tmp_path / "plot.svg")
    assert [label.get_text() for label in figure.axes[0].texts] == ["over range", "120 µJ"]
    assert figure.axes[0].get_ylabel() == "Current (mA)"


@pytest.mark.parametrize("given", ["5 mV", "1,5", "nan", "1e999", ""])
def test_an_option_of_the_wrong_kind_is_refused(given):
    with pytest.raises(MotebenchError, match="--threshold takes"):
        parse_quantity("--threshold", given, "A")


def test_the_command_prints_json_alone(tmp_path):
    path = tmp_path / "scope.csv"
    path.write_text("\n".join(LAYOUTS["picoscope"][0]))
    command = [sys.executable, "-c", "from motebench.cli import main; main()", "analyze", path]
    options = ["--channel", "A", "--threshold", "10mA", "--shunt", "10", "--supply", "3", "--json"]
    found = json.loads(subprocess.run(command + options, capture_output=True, check=True).stdout)
    assert (found["sample_count"], found["unit"], found["mean"]) == (12, "V", pytest.approx(0.11))
    assert [w["energy_j"] for w in found["windows"]] == pytest.approx([224e-6, 112e-6])
