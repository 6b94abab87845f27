"""Stored results open, whole, in every release. These folders are never written again."""

import csv
import shutil
from pathlib import Path

import pytest

from motebench.runner.running import reanalyse
from motebench.storage.manifest import FORMAT_VERSION
from motebench.storage.run import Run
from motebench.storage.summary import as_records
from support.runs import cli

REFERENCES = sorted((Path(__file__).parents[2] / "results" / "reference").iterdir())


def stored_values(folder):
    with (folder / "summary.csv").open() as file:
        return [float(row["value"]) for row in csv.DictReader(file)]


def test_every_format_version_has_a_reference():
    versions = {Run.open(folder).manifest.format_version for folder in REFERENCES}
    assert versions == set(range(1, FORMAT_VERSION + 1))


@pytest.mark.parametrize("folder", REFERENCES, ids=lambda folder: folder.name)
def test_a_reference_opens_renders_and_follows_from_its_captures(folder, tmp_path):
    run = Run.open(shutil.copytree(folder, tmp_path / "run"))
    assert [record["value"] for record in as_records(run.rows)] == stored_values(folder)
    assert cli("report", run.folder, "--reports", tmp_path).exit_code == 0
    assert (tmp_path / f"{run.manifest.name}.pdf").read_bytes().startswith(b"%PDF")
    reanalyse(run)
    assert stored_values(run.folder) == pytest.approx(stored_values(folder), rel=1e-6)


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text(f'{{"format_version": {FORMAT_VERSION + 1}}}')
    assert "upgrade" in cli("report", tmp_path).stderr
