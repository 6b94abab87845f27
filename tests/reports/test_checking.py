import pytest

from motebench.errors import MotebenchError
from motebench.experiment.bundled import bundled_files
from motebench.experiment.loading import load_experiment
from motebench.report.checking import check_report

TABLE = """
[[points]]
targets = "telosb-tinyos"
tasks = "ccm-aes128.encrypt"
factors = { payload = [8, 16] }

[[report]]
kind = "table"
"""


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ('where = { kind = "aaed" }', "where: unknown kind 'aaed'; the nearest is 'aead'"),
        ("where = { paylod = 16 }", "where: unknown name 'paylod'; the nearest is 'payload'"),
        ('relative_to = { cipher = "aes" }', "relative_to: unknown cipher 'aes'"),
        ('rows = "algoritm"', "rows: unknown name 'algoritm'; the nearest is 'algorithm'"),
    ],
)
def test_a_misspelt_selection_is_refused(tmp_path, key, message):
    (path := tmp_path / "one.toml").write_text(TABLE + key)
    with pytest.raises(MotebenchError, match=rf"report\[1\]\.{message}"):
        check_report(load_experiment(str(path)))


def test_a_level_may_come_from_the_file_or_from_set(tmp_path):
    (path := tmp_path / "one.toml").write_text(TABLE + "where = { payload = [16, 24] }")
    check_report(load_experiment(str(path), {"payload": [24]}))
    with pytest.raises(MotebenchError, match="unknown payload '24'"):
        check_report(load_experiment(str(path)))


@pytest.mark.parametrize("name", bundled_files())
def test_a_bundled_report_selects_only_what_its_experiment_has(name):
    check_report(load_experiment(name))
