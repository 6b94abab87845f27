import pytest

from motebench.batch.plan import load_plan, locate_plan
from motebench.experiment.bundled import bundled_files
from motebench.experiment.loading import folder_name, load_experiment
from motebench.experiment.points import expand
from support.runs import SMALL, cli, write


@pytest.mark.parametrize(
    ("old", "new", "key", "hint"),
    [
        ("skipjack.encrypt", "skipjak.encrypt", "points[1].tasks", "'skipjack.encrypt'"),
        ("mica2-tinysec", "mica-tinysec", "points[1].targets", "'mica2-tinysec'"),
        ("captures", "captures_", "protocol", "'captures'"),
        ("captures = 3", "captures = 1", "protocol.captures", "2"),
        ("captures = 3", "captures = 3,5", "not valid TOML", "line 4"),
        ("payload =", "paylod =", "points[1].factors", "'payload'"),
        ("[8, 24]", "[8, 300]", "points.factors", "256"),
        ("[8, 24]", "[8.5]", "points[1].factors.payload[1]", "whole number"),
        ("[8, 24]", str(list(range(6000))), "12,000 points", "5,000"),
        ("[8, 24]", "[" * 5000 + "]" * 5000, "nested too deeply", ""),
        ('"Small"', '"Small"\nreport = [{kind = "tabel"}]', "report[1].kind", "'table'"),
        ('"Small"', '"Small"\nreport = [{kind = "bars", show = "enrgy"}]', "show", "'energy'"),
        ('"Small"', f'"{"x" * 1_000_000}"', "larger than the limit", "1,000,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_names_the_file_the_key_and_a_valid_choice(tmp_path, old, new, key, hint):
    path = write(tmp_path, SMALL.replace(old, new))
    result = cli("run", path, "--results", tmp_path / "results")
    assert result.exit_code == 1
    assert str(path) in result.stderr
    assert key in result.stderr
    assert hint in result.stderr
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["run", "energy_ea"], "'energy_ae'"),
        (["run", "energy_ae", "--meter", "34401"], "'34401a'"),
        (["run", "energy_ae", "--set", "security=aee"], "'ae'"),
        (["run", "energy_ae", "--set", "security"], "FACTOR=A,B"),
        (["measure", "mica2-tinysec", "sht11.humidity"], "mica2-tinysec"),
        (["batch", "overnite"], "'overnight'"),
        (["resume", "."], "not a run folder"),
        (["report"], "no finished run"),
    ],
)
def test_a_mistake_on_the_command_line_leaves_nothing(tmp_path, monkeypatch, arguments, hint):
    monkeypatch.chdir(tmp_path)
    result = cli(*arguments)
    assert result.exit_code == 1
    assert hint in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_file_as_people_type_it_gives_the_same_points(tmp_path):
    typed = (
        "\ufeffTitle = 'Small'\r\n\r\n[Points]\r\nTargets = 'Mica2-TinySec'\r\n"
        "tasks = ['Skipjack.Encrypt', ' CMAC-Skipjack.tag']\r\n"
        "[Points.factors]\r\nPayload = ['8', 24.0]\r\n"
    )
    clean, messy = (
        [point.id for point in expand(load_experiment(str(path))).points]
        for path in (write(tmp_path), write(tmp_path, typed, "typed.toml"))
    )
    assert len(clean) == 3
    assert messy == clean


def test_a_task_that_one_target_lacks_is_a_gap_in_the_matrix():
    overrides = {"target": ["mica2-tinysec", "telosb-tinyos"]}
    expansion = expand(load_experiment("energy_ae", overrides))
    assert {point.task.target for point in expansion.points} == {"mica2-tinysec"}
    assert [entry.target for entry in expansion.omitted] == ["telosb-tinyos"]


@pytest.mark.parametrize("name", ["../up", "/abs", "", ".", "a/b", "=1+1", "-rf", "x" * 500])
def test_a_name_never_chooses_a_path(tmp_path, name):
    assert (tmp_path / folder_name(name)).resolve().parent == tmp_path.resolve()
    assert folder_name(name)[0].isalnum()
    assert folder_name(name) != folder_name(name + "/")


def test_the_overnight_plan_holds_every_experiment():
    entries = load_plan(locate_plan("overnight"))
    assert sorted(entry.loaded.name for entry in entries) == sorted(bundled_files())


def test_setting_the_task_leaves_out_the_factors_that_it_lacks():
    (point,) = expand(load_experiment("energy_ae", {"task": ["aes128.encrypt"]})).points
    assert point.levels == {"variant": "c"}


@pytest.mark.parametrize("name", bundled_files())
def test_every_published_figure_belongs_to_a_point(name):
    loaded = load_experiment(name)
    points = expand(loaded).points
    places = [{"target": p.task.target, "task": p.task.name, **p.levels} for p in points]
    for table in loaded.experiment.published:
        for figure in table.figures:
            alone = table.model_copy(update={"figures": (figure,)})
            assert any(map(alone.figure_for, places)), figure
