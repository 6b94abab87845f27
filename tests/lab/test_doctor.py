import pytest
from typer.testing import CliRunner

from motebench.cli import application
from motebench.doctor import examine
from motebench.firmware import build
from motebench.testbed.served.breaks import BREAKS
from motebench.testbed.served.server import as_toml
from motebench.testbed.spec import Testbed, targets_on
from motebench_instruments.registry import METERS
from support.lab import lab_file, preload, served

DIAGNOSES = {
    "marker": ("marker", "wire from PC0 is off"),
    "stuck-marker": ("marker", "wire from PC0 is stuck high"),
    "trigger": ("trigger wire", "to PD0"),
    "uart": ("UART", "its UART wires"),
    "power": ("UART", "check the supply wires"),
    "short": ("power", "short circuit"),
    "usb": ("supply off", "from USB"),
    "back-feed": ("supply off", "fed through its UART, trigger or marker wire"),
    "idle-load": ("current", "floating pin"),
    "reversed": ("current", "reversed"),
    "large-shunt": ("current", "brown-out"),
    "wrong-shunt": ("current", "clipping"),
    "wrong-model": ("meter", "DSO-X 3024T"),
    "programmer": ("programmer", "check the programmer"),
}


def faults(testbed, flash=False):
    return [(f.subject, f.text) for f in examine(testbed, flash) if f.verdict == "fault"]


def faults_of(board, *breaks, **layout):
    with served(board, *breaks, **layout) as bench:
        preload(bench, build(targets_on(board)[0]))
        found = faults(lab_file(bench), flash="programmer" in breaks)
        assert bench.rack.true_supply_v == 0
    return found


@pytest.mark.parametrize("name", BREAKS)
def test_each_break_is_named_and_nothing_else(name):
    ((subject, text),) = faults_of("mica2", name)
    assert subject == DIAGNOSES[name][0]
    assert DIAGNOSES[name][1] in text


@pytest.mark.parametrize("meter", METERS)
def test_a_sound_bench_has_no_fault(meter):
    assert faults_of("telosb", meter=meter) == []


def test_two_broken_wires_are_both_named_on_a_meter_with_no_marker_channel():
    found = faults_of("telosb", "marker", "trigger", meter="dmm6500", battery=True)
    assert [subject for subject, _ in found] == ["marker", "trigger wire"]


def test_a_file_of_nodes_alone_names_the_silent_one():
    with served("mica2", nodes=2) as bench:
        preload(bench, build("mica2-tinysec"), mote=2)
        tables = bench.tables()
        nodes = Testbed(kind="lab", served_port=tables["served_port"], motes=tables["motes"][2:])
        ((subject, text),) = faults(nodes)
    assert (subject, text.split(" on ")[0]) == ("UART", "node 1 is silent")


def test_a_missing_avrora_is_named(tmp_path):
    ((subject, text),) = faults(Testbed(kind="avrora", jar=tmp_path / "gone.jar"))
    assert (subject, "gone.jar" in text) == ("Avrora", True)


def test_the_missing_library_port_and_tool_are_all_named(monkeypatch, tmp_path):
    from labjack import ljm

    monkeypatch.setattr(ljm.ljm, "_staticLib", None)
    with served() as bench:
        testbed = lab_file(bench, port=f"{tmp_path}/gone", programmer=None, flash="no-uisp {hex}")
        found = dict(faults(testbed.model_copy(update={"served_port": None})))
    assert list(found) == ["flash tool", "trigger", "port"]
    assert "no-uisp" in found["flash tool"]
    assert "LJM library" in found["trigger"]
    assert f"{tmp_path}/gone" in found["port"]


def test_the_exit_status_tells_a_sound_bench_from_a_broken_one(tmp_path):
    sound = CliRunner().invoke(application(), ["doctor"])
    assert (sound.exit_code, sound.stdout.count("mA computing")) == (0, 3)
    with served("mica2", "wrong-model") as bench:
        (file := tmp_path / "lab.toml").write_text(as_toml(bench.tables()))
        broken = CliRunner().invoke(application(), ["doctor", "--testbed", str(file)])
    assert broken.exit_code == 1
    assert "FAULT meter" in broken.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--break", "markr"], "nearest is 'marker'"), (["mine.toml"], "did not write it")],
)
def test_serve_refuses_an_unknown_break_and_a_users_file(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text("kind = 'lab'")
    result = CliRunner().invoke(application(), ["serve", *arguments])
    assert (result.exit_code, message in result.stderr) == (1, True)
