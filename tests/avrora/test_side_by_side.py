import json
import shutil
import subprocess

import polars as pl
import pytest

from motebench.storage.run import Run
from support.runs import SMALL, cli, figure, run, write


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compared")
    path = write(folder, SMALL.replace('"Small"', '"Small #1 <b>"'))
    flags = {"mica2-tinysec": {"flags": ["-O0"]}}
    return run(path, folder), run(path, folder, overrides={"payload": [8]}, targets=flags)


def printed(pdf):
    text = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True, check=True)
    return " ".join(text.stdout.split())


def test_two_runs_are_set_side_by_side(runs, tmp_path):
    result = cli("compare", runs[0].folder, runs[1].folder, "--reports", tmp_path, "--json")
    first, second = (figure(r, "cycles", task="skipjack.encrypt").estimate.value for r in runs)
    frame = pl.read_csv(tmp_path / "small-compared.csv")
    row = frame.filter(task="skipjack.encrypt", metric="cycles").row(named=True)
    assert row["ratio"] == pytest.approx(second / first)
    assert len(frame) == len(json.loads(result.stdout)["rows"])
    text = printed(tmp_path / "small-compared.pdf")
    for words in ("Small #1 <b>", "0 of 2 computations agree", "First run alone has"):
        assert words in text
    assert "Avrora" not in text
    assert "&lt;b&gt;" in (tmp_path / "small-compared.html").read_text()
    assert "Ratio" in (tmp_path / "small-compared.tex").read_text()


def test_a_run_on_avrora_is_named_and_its_model_explained(runs, tmp_path):
    relabelled = Run.open(shutil.copytree(runs[0].folder, tmp_path / "run"))
    relabelled.manifest.instruments = {"simulator": "Avrora Beta 1.7.117"}
    relabelled.save_manifest()
    cli("compare", runs[0].folder, relabelled.folder, "--reports", tmp_path)
    cli("report", relabelled.folder, "--reports", tmp_path)
    compared, own = printed(tmp_path / "small-compared.pdf"), printed(tmp_path / "small.pdf")
    assert "3 of 3 computations agree" in compared
    assert "How the models differ" in compared
    assert "emulated by Avrora" in compared
    assert "emulated by Avrora" in own
    assert "Virtual" not in own
