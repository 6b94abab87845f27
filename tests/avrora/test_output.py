"""output/ is what Avrora wrote, unedited, for three triggered Skipjack calls of our firmware."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motebench.analysis.measurement import marker_window
from motebench.avrora.conversation import armed_at, performance_in
from motebench.avrora.energy_log import CLOCK_HZ, parse_energy_log
from motebench.avrora.output import AvroraError, parse_output
from motebench.avrora.program import read_transcript
from motebench.avrora.readings import task_reading
from motebench.errors import CaptureFault
from motebench.mote import MoteReset

OWN = Path(__file__).with_name("output")
PUBLIC = Path(__file__).parents[3] / "shared" / "avrora-output"
IMAGE_ID = 0xECB4E93D
public = pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public samples are absent")


def text(path):
    return path.read_text("latin-1")


@pytest.fixture(scope="module")
def transcript():
    return read_transcript(text(OWN / "stdout"), OWN, 1)


def test_our_firmware_gives_a_reply_and_a_window(transcript):
    done = performance_in(transcript, IMAGE_ID)
    assert (done.prepared, armed_at(transcript)) == (70_558, 79_587)
    assert (done.start, done.end, done.active_cycles) == (173_952, 180_298, 6_346)
    assert done.reply.fields == (bytes.fromhex("2aee9b4e22c2001d"),)
    assert done.reply.duration_s == pytest.approx(6_346 / CLOCK_HZ, abs=done.reply.tick_s)


def test_charge_leaves_out_the_sensor_board(transcript):
    window = marker_window(task_reading(transcript.energy, 173_952, 180_298))
    cpu_radio_and_flash_a = 0.0075667 + 0.2e-6 + 2e-6
    assert window.charge_c == pytest.approx(cpu_radio_and_flash_a * 6_346 / CLOCK_HZ, rel=1e-6)


def test_sleep_is_not_counted_as_cycles(transcript):
    assert transcript.energy.active_cycles(100_000, 140_000) == 0


@given(st.integers(100, 200_000), st.integers(1, 50_000))
def test_sampling_keeps_any_windows_charge_and_length(transcript, start, length):
    window = marker_window(task_reading(transcript.energy, start, start + length))
    before, after = transcript.energy.charge_c([start, start + length])
    assert window.charge_c == pytest.approx(after - before, rel=1e-6)
    assert window.duration_s * CLOCK_HZ == pytest.approx(length)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("missing-file", "File not found: nothing.elf$"),
        ("bad-image", "invalid ELF header$"),
        ("illegal-instruction", "non-existant instruction at 0x00AC$"),
    ],
)
def test_failures_that_exit_with_0_are_seen(name, reason):
    with pytest.raises(AvroraError, match=reason):
        parse_output(text(OWN / name))


@pytest.mark.parametrize("lost", [1, 2, 40])
def test_a_log_that_is_cut_short_is_refused(tmp_path, lost):
    shutil.copy(OWN / "out0", tmp_path)
    (tmp_path / "energy0").write_text("\n".join(text(OWN / "energy0").splitlines()[:-lost]))
    with pytest.raises(AvroraError, match="energy log"):
        read_transcript(text(OWN / "stdout"), tmp_path, 1)


def test_an_ignored_option_is_noticed(tmp_path):
    with pytest.raises(AvroraError, match="lacks an option"):
        read_transcript(text(OWN / "stdout"), tmp_path, 1)


def test_a_spoilt_run_never_becomes_a_number(transcript):
    (uart,) = transcript.uart_output
    assert performance_in(replace(transcript, uart_output=[uart[:-8]]), IMAGE_ID) is None
    with pytest.raises(MoteReset):
        performance_in(replace(transcript, uart_output=[uart * 2]), IMAGE_ID)
    with pytest.raises(AvroraError, match="did not greet"):
        performance_in(transcript, IMAGE_ID + 1)
    unended = [write for write in transcript.writes if write.cycle != 180_298]
    with pytest.raises(CaptureFault, match="1 edges"):
        performance_in(replace(transcript, writes=unended), IMAGE_ID)


@public
@pytest.mark.parametrize(("version", "cycles"), [("ibr", 238_027), ("framework", 239_602)])
def test_both_avroras_print_one_node_alike(version, cycles):
    output = parse_output(text(PUBLIC / f"single-{version}.txt"))
    assert output.cycles == cycles
    assert [write.value for write in output.writes] == [1, 0, 2, 0, 3, 0]
    assert output.writes[1].cycle - output.writes[0].cycle == 13_213
    assert output.energy_j[0]["Red"] == 1.7868196614583335e-4


@public
@pytest.mark.parametrize("version", ["ibr", "framework"])
def test_each_node_of_a_network_has_its_energy(version):
    output = parse_output(text(PUBLIC / f"network-{version}.txt"))
    assert not output.writes
    radios = [devices["Radio"] for devices in output.energy_j.values()]
    assert radios == [0.001147393350016276, 0.0028743458251953118]


@public
def test_the_log_adds_up_to_its_own_report_and_to_no_other():
    log = parse_energy_log(text(PUBLIC / "single-ibr-energy-log.txt"))
    log.check_against(parse_output(text(PUBLIC / "single-ibr.txt")).energy_j[0])
    assert log.active_cycles(0, 238_027) == 229_962
    with pytest.raises(AvroraError, match="for CPU"):
        log.check_against(parse_output(text(PUBLIC / "single-framework.txt")).energy_j[0])
