"""Figures that span several points or several runs."""

import pytest

from motebench.report.results import Results
from motebench.report.scorecard import comparisons, scorecard
from motebench.report.talk import talk_summary
from support import runs
from support.reports import restyled, tables


def test_one_published_figure_for_many_points_is_set_beside_their_mean(matrix):
    toml = """[[published]]
    metric = "cycles"
    unit = "cycles"
    where = { task = "ccm-aes128.encrypt" }
    mean_over = "payload"
    figures = [9]"""
    (compared,) = comparisons(Results(restyled(matrix, toml)))
    rows = [runs.figure(matrix, "cycles", task="ccm-aes128.encrypt", payload=n) for n in (16, 32)]
    assert compared.ours.value == pytest.approx(sum(row.estimate.value for row in rows) / 2)


def test_the_overview_counts_each_figure_in_one_band(matrix):
    rom = runs.figure(matrix, "rom", task="frame.send").estimate.value
    table = '[[published]]\nmetric = "{}"\nunit = "{}"\nwhere.task = "frame.send"\nfigures = [{}]\n'
    toml = "".join(table.format("rom", "B", rom * factor) for factor in (1.05, 0.6, 1.9, 2.1))
    toml += table.format("latency", "s", 1)  # which no point of the run has
    overview = tables(scorecard({"A paper": [Results(restyled(matrix, toml))]}, []))[0]
    assert [cell.value for cell in overview.rows[0][1:]] == [4, 1, 2, 1]


def test_the_talks_summary_has_dashes_for_runs_that_are_absent(matrix, tmp_path):
    assert not talk_summary([Results(matrix)])
    run = runs.run("energy_ae", tmp_path, quick=True)
    (table,) = tables(talk_summary([Results(run)]))
    expected = [
        100 * (ae.estimate.value / plain.estimate.value - 1)
        for metric in ("duration", "energy")
        for plain, ae in [[runs.figure(run, metric, security=level) for level in ("none", "ae")]]
    ]
    values = [cell.value for cell in table.rows[1][1:]]
    assert values == pytest.approx([expected[0], 8, None, 7.3, None, 6, expected[1], 10])
