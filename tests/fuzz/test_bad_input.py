"""Wrong arguments, mistyped settings and edited run folders end in a message with the cause."""

import json
import shutil

import pytest

from motebench.boards import load_board
from motebench.errors import MotebenchError
from motebench.experiment.loading import load_experiment
from motebench.storage.run import Run
from motebench.tasks.vectors import read_vectors
from support.runs import SMALL, cli, run, write

PUBLISHED = '[[published]]\nmetric = "energy"\nunit = "mJ"\n'


def refusal(*arguments):
    result = cli(*arguments)
    assert result.exit_code != 0
    return result.stderr


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("captures = 3", "repeat = true", "repeat: a number is needed, not true"),
        ("payload = [8, 24]", "payload = 8, Payload = 24", "'payload' is given twice"),
        ("captures = 3", "captures\xa0= 3", r"line 4.*'captures\\xa0= 3'"),
        ("[protocol]", '[[algorithms]]\nname="a"\nsource="~no one/a.c"\n[protocol]', "no home"),
        ("[protocol]", '[[algorithms]]\nname="a"\nsource="a\\u0000"\n[protocol]', "null char"),
        ("captures = 3", f"time_cap_s = {10**400}", "protocol.time_cap_s: .* 64 bits"),
        ("[protocol]", f"{PUBLISHED}figures = [[true]]\n[protocol]", "figures.*not True"),
    ],
)
def test_a_mistyped_experiment(tmp_path, old, new, cause):
    with pytest.raises(MotebenchError, match=cause):
        load_experiment(str(write(tmp_path, SMALL.replace(old, new))))


def test_a_board_that_would_gain_energy_by_sending(tmp_path):
    with pytest.raises(MotebenchError, match="must be currents"):
        load_board("telosb", write(tmp_path, "radio.transmit = [[31, 0, -17.4]]"))


def test_a_known_answer_with_two_tags(tmp_path):
    text = '{"algorithm": "marvin", "vectors": [{"tag": "00", "tag": "01"}]}'
    with pytest.raises(MotebenchError, match="'tag' is given twice"):
        read_vectors(write(tmp_path, text, "vectors.json"))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run .", "is a folder"),
        ("batch ./missing", "no such plan file"),
        ("run energy_ae --reports small.toml/deeper", "small.toml is not a folder"),
        ("batch --reports small.toml", "small.toml is not a folder"),
        ("run energy_ae --workers 100000", "--workers"),
        ("compare . . --threshold inf", "--threshold"),
        ("analyze small.toml --burden 1e300", "--burden must be of a physical size"),
        ("serve .", ".: Is a directory"),
    ],
)
def test_a_wrong_argument_writes_nothing(tmp_path, monkeypatch, command, cause):
    monkeypatch.chdir(tmp_path)
    experiment = write(tmp_path)
    assert cause in refusal(*command.split())
    assert list(tmp_path.iterdir()) == [experiment]


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    return run(write(folder), folder, overrides={"task": ["cmac-skipjack.tag"], "payload": [8]})


@pytest.fixture
def copy(sound, tmp_path):
    return shutil.copytree(sound.folder, tmp_path / "copy")


def edit(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest: manifest.update(source="measured"), "disagrees"),
        (lambda manifest: manifest["points"].pop(), "disagrees"),
        (lambda manifest: manifest["points"][-1].update(levels={"variant": "asm"}), "disagrees"),
        (lambda manifest: manifest["images"].popitem(), "images: one that"),
        (lambda manifest: manifest["bare_images"].update(a="b"), "images: one that"),
        (lambda manifest: manifest["points"].clear(), "points: "),
        (lambda manifest: manifest.update(wall_s=float("nan")), "wall_s: "),
        (lambda manifest: manifest.pop("format_version"), "no format_version"),
    ],
)
def test_an_edited_manifest(sound, copy, change, cause):
    edit(copy / "manifest.json", change)
    for command in (["report", copy, "--reports", copy / "out"], ["compare", sound.folder, copy]):
        message = refusal(*command)
        assert "manifest.json is damaged" in message and cause in message
    assert not (copy / "out").exists()


def test_an_edited_figure_is_refused_until_it_is_made_again(sound, copy):
    edit(copy / "errors.json", lambda rows: rows[0].update(estimate=[1.0, []]))
    assert "checksum" in refusal("compare", sound.folder, copy)
    assert cli("report", copy, "--reanalyse", "--reports", copy / "out").exit_code == 0
    assert Run.open(copy).rows == sound.rows


def test_an_edited_summary_changes_no_report(sound, copy):
    (copy / "summary.csv").write_text("saved;by;a;spreadsheet\n")
    assert cli("report", copy, "--reports", copy / "out").exit_code == 0
    assert (copy / "out/small.csv").read_bytes() == (sound.folder / "summary.csv").read_bytes()
