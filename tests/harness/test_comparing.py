import json

import polars as pl
import pytest

from motebench import api
from motebench.comparison import compare
from support.runs import SMALL, cli, figure, run, write


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compared")
    path = write(folder)
    return {
        "base": run(path, folder),
        "unoptimised": run(path, folder, targets={"mica2-tinysec": {"flags": ["-O0"]}}),
        "other scope": run(path, folder, seed=1),
        "fewer": run(path, folder, overrides={"payload": [8]}),
    }


def test_a_regression_past_the_threshold_fails(runs):
    base, slow = runs["base"].folder, runs["unoptimised"].folder
    result = cli("compare", base, slow, "--metric", "energy", "--threshold", 5, "--json")
    assert result.exit_code == 1
    first = json.loads(result.stdout)["rows"][0]
    true = [figure(runs[n], "energy", task=first["task"]).truth for n in ("unoptimised", "base")]
    assert first["ratio"]["ci_low"] < true[0] / true[1] < first["ratio"]["ci_high"]
    assert cli("compare", base, slow).exit_code == 0
    assert cli("compare", slow, base, "--metric", "energy", "--threshold", 5).exit_code == 0


def test_a_missing_point_fails_a_threshold(runs):
    result = cli("compare", runs["base"].folder, runs["fewer"].folder, "--threshold", 5)
    assert result.exit_code == 1
    assert "Only in the first run" in result.stdout


def test_gain_cancels_on_one_meter_and_adds_between_two(runs):
    same = compare(runs["base"], runs["fewer"], ["energy"]).changes[0].ratio
    other = compare(runs["base"], runs["other scope"], ["energy"], threshold=0)
    assert same.half_width < 0.005
    assert other.changes[0].ratio.half_width > 0.04
    assert not any(change.worse for change in other.changes)


def test_the_python_interface_runs_and_loads(tmp_path):
    folder = api.run(write(tmp_path), factors={"payload": [16]}, results=tmp_path, workers=1)
    frame = api.load(folder)
    stored = pl.read_csv(folder / "summary.csv")
    assert frame.columns == ["experiment", "run", *stored.columns]
    assert frame["value"].to_list() == stored["value"].to_list()
    assert set(frame["payload"]) == {None, 16}


def test_measure_prints_json_alone():
    result = cli("measure", "mica2-tinysec", "aes128.encrypt", "--set", "variant=c,asm", "--json")
    cycles = {
        r["variant"]: r["value"] for r in json.loads(result.stdout) if r["metric"] == "cycles"
    }
    assert 1000 < cycles["asm"] < cycles["c"]


def test_sampling_stops_at_a_precision_or_a_time_cap(tmp_path):
    text = SMALL.replace("skipjack", "rc5-32-12").replace("[8, 24]", "8")
    counts = []
    for protocol in ("precision = 0.5", "precision = 1e-6\ntime_cap_s = 12"):
        path = write(tmp_path, text.replace("captures = 3", f"captures = 3\n{protocol}"))
        counts.append(figure(run(path, tmp_path), "net_energy", task="rc5-32-12.encrypt").n)
    assert counts[0] == 3
    assert 3 < counts[1] < 30
