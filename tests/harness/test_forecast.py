import shutil
from types import SimpleNamespace

import pytest

from motebench.batch.forecast import check_disk, estimate_s
from motebench.errors import MotebenchError
from motebench.experiment.loading import load_experiment
from motebench.runner.preparation import prepare
from motebench.runner.progress import silent
from motebench.testbed.spec import Testbed
from support.runs import run, write

SURGE = """\
title = "Surge"

[protocol]
captures = 3

[topology]
grid = [1, 2]
spacing_m = 5

[[points]]
targets = ["mica2-tinysec"]
tasks = ["network.surge"]
"""


def prepared(file, testbed=None, **levels):
    loaded = load_experiment(str(file), {name: [level] for name, level in levels.items()})
    return prepare(loaded, testbed or Testbed(), silent)


def test_a_real_network_takes_as_long_as_its_scripts(tmp_path):
    motes = [{"board": "mica2", "role": "node", "id": n, "port": f"{tmp_path}/{n}"} for n in (0, 1)]
    lab = Testbed.model_validate({"kind": "lab", "motes": motes})
    hours = prepared(write(tmp_path, SURGE), lab, seconds=3600)
    assert estimate_s(hours, tmp_path, cores=8) == pytest.approx(3 * 3600, rel=0.01)


def test_an_emulated_network_takes_longer_with_its_length_and_less_with_more_cores(tmp_path):
    short, long = (prepared(write(tmp_path, SURGE), seconds=each) for each in (3600, 36000))
    alone_s = estimate_s(long, tmp_path, cores=1)
    assert alone_s / estimate_s(short, tmp_path, cores=1) == pytest.approx(10, rel=0.05)
    assert estimate_s(long, tmp_path, cores=4) == alone_s / 4


def test_an_earlier_run_counts_only_for_the_same_work(tmp_path):
    file = write(tmp_path)
    other = prepared(file, payload=16)
    guess_s = estimate_s(other, tmp_path, cores=1)
    done = run(file, tmp_path)
    assert estimate_s(prepared(file), tmp_path, cores=1) == done.manifest.wall_s
    assert estimate_s(other, tmp_path, cores=1) == guess_s


def test_a_batch_that_will_not_fit_the_disk_is_refused(tmp_path, monkeypatch):
    small = [prepared(write(tmp_path))]
    check_disk(small, tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))
    with pytest.raises(MotebenchError, match="has 1 MB free"):
        check_disk(small, tmp_path)
