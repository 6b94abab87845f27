"""Each kind of section says what the run's summary says."""

import re

import pytest
from hypothesis import given, strategies

from motebench.errors import MotebenchError
from motebench.experiment.bundled import bundled_files
from motebench.experiment.loading import load_experiment
from motebench.experiment.points import expand
from motebench.report import plotting
from motebench.report.assemble import run_document
from motebench.report.document import Cell, Column, Figure, Table
from motebench.report.results import Results, number_cell
from motebench.report.sections import sections_of
from motebench.report.sections.tradeoff import frontier
from motebench.report.typesetting import printed_rows
from support import runs
from support.reports import body, prose, tables

SIXTEEN = 'where = { kind = "aead", payload = 16 }\nrows = "algorithm"\n'
TITLES = {
    "ccm": "CCM with AES-128",
    "gcm": "GCM with AES-128",
    "ocb2": "OCB2 with AES-128 (broken)",
}
BATTERY = f"""
[[report]]
kind = "battery"
{SIXTEEN}
scenarios = [
    {{ title = "Asleep", packet = {{ task = "frame.send" }} }},
    {{ title = "Awake", packet = {{ task = "frame.send" }}, listens = true }},
    {{ title = "Not run", packet = {{ task = "radio.send" }} }},
]
"""


def value(run, metric, mode, payload=16):
    return runs.figure(run, metric, task=f"{mode}-aes128.encrypt", payload=payload).estimate.value


def test_a_ranked_table_is_in_the_order_of_the_summary(matrix):
    (table,) = tables(body(matrix, f'[[report]]\nkind = "table"\nrank_by = "rom"\n{SIXTEEN}'))
    order = sorted(TITLES, key=lambda mode: value(matrix, "rom", mode))
    expected = [[str(rank), TITLES[mode]] for rank, mode in enumerate(order, 1)]
    assert [[cell.text for cell in row[:2]] for row in table.rows] == expected


def test_derived_metrics(matrix):
    rows = Results(matrix).select({"mode": ["ccm"], "payload": [16]})[0].rows
    charge, duration = value(matrix, "charge", "ccm"), value(matrix, "duration", "ccm")
    expected = {
        "payload_rate": 128 / duration,
        "mean_current": charge / duration,
        "per_battery": 2.5 * 3600 / charge,
        "peak_ram": value(matrix, "ram", "ccm") + value(matrix, "stack", "ccm"),
    }
    assert {name: rows[name].estimate.value for name in expected} == pytest.approx(expected)


def test_a_finding_names_the_cheapest_scheme_that_is_not_broken(matrix):
    text = prose(body(matrix, f'[[report]]\nkind = "finding"\nshow = "cycles"\n{SIXTEEN}'))
    best, second = sorted(("ccm", "gcm"), key=lambda mode: value(matrix, "cycles", mode))
    assert value(matrix, "cycles", "ocb2") < value(matrix, "cycles", second)
    assert f"is that of {TITLES[best]}, at {value(matrix, 'cycles', best):,.0f} cycles" in text
    assert f"Next is {TITLES[second]}" in text
    assert text.endswith(f"This leaves out {TITLES['ocb2']}.")


def test_a_finding_gives_changes_with_their_direction(matrix):
    section = '[[report]]\nkind = "finding"\nshow = "cycles"\nwhere = { mode = "ccm" }\n'
    short, long = value(matrix, "cycles", "ccm"), value(matrix, "cycles", "ccm", 32)
    up = prose(body(matrix, section + "relative_to = { payload = 16 }"))
    down = prose(body(matrix, section + "relative_to = { payload = 32 }"))
    assert f"with 16 B is {100 * (long / short - 1):.0f}% higher for 32 B." in up
    assert f"with 32 B is {100 * (1 - short / long):.0f}% lower for 16 B." in down


@pytest.mark.parametrize("interval_s", [60, 0.5])
def test_battery_life_follows_from_a_charge_budget(matrix, interval_s):
    (table,) = tables(
        body(matrix, BATTERY, {"interval_s": str(interval_s), "capacity_mah": "1000"})
    )
    frame = {
        metric: runs.figure(matrix, metric, task="frame.send").estimate.value
        for metric in ("charge", "duration", "idle_current")
    }
    asleep, seconds = value(matrix, "idle_current", "ccm"), value(matrix, "duration", "ccm")
    added = value(matrix, "charge", "ccm") - asleep * seconds
    leaked = 0.03 * 3600 * interval_s / (365.25 * 86_400)
    expected = []
    for idle in asleep, frame["idle_current"]:
        period = frame["charge"] + idle * (interval_s - frame["duration"]) + leaked + added
        expected += [3600 / period * interval_s / 86_400, 100 * added / period]
    (row,) = (row for row in table.rows if row[0].text == TITLES["ccm"])
    assert [cell.value for cell in row[1:]] == pytest.approx(expected)


def test_no_battery_life_is_given_for_a_rate_that_the_mote_cannot_keep_up(matrix):
    (table,) = tables(body(matrix, BATTERY, {"interval_s": "0.004"}))
    assert [row[1].value is None for row in table.rows] == [False, True, True, True]
    assert "takes longer than the interval" in table.caption


@pytest.mark.parametrize("kind", ["table", "bars", "lines", "tradeoff", "traces", "standing"])
def test_ocb2_is_marked_wherever_it_is_named(matrix, monkeypatch, kind):
    monkeypatch.setitem(plotting._STYLE, "svg.fonttype", "none")
    toml = f'[[report]]\nkind = "{kind}"\nwhere = {{ kind = "aead" }}\n'
    block = body(matrix, toml + ('x = "payload"' if kind == "lines" else ""))[0]
    if isinstance(block, Figure):
        texts = re.findall(r">([^<]*)</text>", block.svg.decode())
    else:
        texts = [cell.text for row in block.rows for cell in row]
    named = [text for text in texts if "ocb2" in text.lower()]
    assert named
    assert all("broken" in text for text in named)


def test_ocb2_is_marked_as_the_scheme_of_a_radio_task(tmp_path):
    toml = runs.SMALL.split("tasks")[0] + 'tasks = ["radio.transmit"]\n'
    toml += 'factors = { scheme = "ocb2-aes128", security = ["none", "ae"] }\n'
    toml += '[[report]]\nkind = "table"\nrows = ["security", "scheme"]'
    (table,) = tables(run_document(Results(runs.run(runs.write(tmp_path, toml), tmp_path))).body)
    assert [row[1].text for row in table.rows] == ["ocb2-aes128", "ocb2-aes128 (broken)"]


@given(strategies.lists(strategies.tuples(*[strategies.integers(0, 9)] * 2)))
def test_the_frontier_is_what_nothing_beats(places):
    beaten = {p for p in places for q in places if q != p and q[0] <= p[0] and q[1] <= p[1]}
    assert frontier(places) == sorted(set(places) - beaten)


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ((2_755_806, 194_962), "2,760,000 ± 200,000"),
        ((12.3456, 0.123), "12.35 ± 0.13"),
        ((139.077, 0, True), "+139.1"),
        ((-1.78571, 0, True), "−1.8"),
    ],
)
def test_a_number_has_no_more_digits_than_its_interval_supports(given, shown):
    assert str(number_cell(*given)) == shown


def test_print_aligns_numbers_and_leaves_out_repeated_labels():
    columns = [Column(("A",), numeric=False), Column(("B",), numeric=False), Column(("N",))]
    cells = [("a", "x", "1.25"), ("a", "y", "10"), ("b", "y", "3.5")]
    rows = list(printed_rows(Table("", columns, [list(map(Cell, c)) for c in cells], nested=1)))
    firsts = [(row.cells[0].text, row.cells[0].rows, row.opens_group) for row in rows]
    assert firsts == [("a", 2, False), ("y", 1, False), ("b", 1, True)]
    assert [len(row.cells[-1].padding) for row in rows] == [0, 3, 1]


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('[[report]]\nkind = "tabel"', "the nearest is 'table'"),
        ('[[report]]\nkind = "table"\nshow = { metric = "rom", relative = true }', "relative_to"),
        ('[[report]]\nkind = "bars"\nshow = { metric = "rom", unit = "mJ" }', "unknown unit"),
        ("[battery]\ninterval_s = 0", "battery.interval_s"),
        (
            'published = { metric = "rom", unit = "B", relative_to = { tag = 4 }, figures = 1 }',
            'unit = "%"',
        ),
    ],
)
def test_a_bad_table_is_named(matrix, toml, message):
    with pytest.raises(MotebenchError, match=message):
        body(matrix, toml)


@pytest.mark.parametrize(
    "name", ["tinysec_ciphers", "link_modes", "key_exchange", "hardware_aes", "crypto_matrix"]
)
def test_every_published_figure_of_an_experiment_has_one_point_and_a_reason(name):
    loaded = load_experiment(str(bundled_files()[name]))
    expansion = expand(loaded)
    places = [{"target": p.task.target, "task": p.task.name, **p.levels} for p in expansion.points]
    assert sections_of(loaded.experiment, name)
    assert not expansion.omitted
    assert len(places) >= (300 if name == "crypto_matrix" else 8)
    for table in loaded.experiment.published:
        assert table.cite
        assert table.why
        assert sum(table.figure_for(place) is not None for place in places) == len(table.figures)
