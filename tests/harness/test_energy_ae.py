import csv
import json
import subprocess

import pytest

from motebench.storage.run import Run
from support.runs import METERS, MOTEBENCH, cli, figure, missed, run, summary

MILLIAMP_HOUR = 3.6


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("energy_ae")
    subprocess.run([MOTEBENCH, "run", "energy_ae"], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def stored(folder):
    return Run.open(folder / "results" / "energy_ae")


def test_unfitted_currents_predict_the_papers_table(stored):
    plain, auth, ae = (
        figure(stored, "charge", security=s).estimate for s in ("none", "auth", "ae")
    )
    assert plain.value == pytest.approx(0.000160 * MILLIAMP_HOUR, rel=0.15)
    assert 1.01 < (auth / plain).value < 1.05
    assert 1.07 < (ae / plain).value < 1.13
    assert (ae / plain).half_width < plain.half_width / plain.value / 3
    assert not missed(stored)


def test_the_summary_has_its_columns_and_says_where_it_came_from(stored):
    rows = list(csv.DictReader(summary(stored).decode().splitlines()))
    names = list(rows[0])
    assert names[:2] == ["target", "task"]
    assert {"payload", "security"} <= set(names)
    assert (
        ",".join(names[-10:]) == "metric,value,unit,ci_low,ci_high,n,source,runtime,truth,published"
    )
    assert {(row["source"], row["runtime"]) for row in rows} == {("emulated", "builtin")}
    assert figure(stored, "charge", security="ae").published == pytest.approx(0.000176 * 3.6)


def test_the_report_is_rebuilt_byte_for_byte_from_stored_results(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert cli("report", "--reports", "again", "--reanalyse").exit_code == 0
    for suffix in ("pdf", "html", "tex", "csv"):
        first, again = (folder / name / f"energy_ae.{suffix}" for name in ("reports", "again"))
        assert first.read_bytes() == again.read_bytes()
    text = subprocess.check_output(["pdftotext", "reports/energy_ae.pdf", "-"], text=True)
    for wanted in ("0.000176", "emulated", "builtin", "Computation", "board model"):
        assert wanted in " ".join(text.split())


def test_a_seed_fixes_the_summary_whatever_the_number_of_cores(stored, tmp_path):
    assert summary(run("energy_ae", tmp_path, processes=1)) == summary(stored)
    assert summary(run("energy_ae", tmp_path, seed=1)) != summary(stored)


def test_analyze_agrees_with_the_run_on_a_stored_capture(stored):
    row = figure(stored, "energy", security="ae")
    path = min(stored.point_folder(row.point).glob("*.h5"))
    (window,) = json.loads(cli("analyze", path, "--json").stdout)["windows"]
    assert window["energy_j"] == pytest.approx(row.estimate.value, rel=0.005)


@pytest.mark.parametrize("meter", METERS)
def test_every_meter_holds_the_truth(tmp_path, meter):
    assert not missed(run("energy_ae", tmp_path, quick=True, meter={"model": meter}))


@pytest.mark.parametrize("meter", METERS)
def test_the_chain_itself_is_accurate(tmp_path, meter):
    exact = {"meter": {"model": meter}, "virtual": {"systematic_errors": False}}
    row = figure(run("energy_ae", tmp_path, overrides={"security": ["ae"]}, **exact), "energy")
    assert row.estimate.value == pytest.approx(row.truth, rel=0.01 if meter == "34401a" else 0.001)
