import json
import re
from pathlib import Path

import pytest

from motebench.errors import MotebenchError
from motebench.imported import text
from motebench.imported.analyze import analyze
from motebench.imported.record import Options
from motebench.imported.units import split_label
from support.captures import LAYOUTS, rows

PUBLIC = Path(__file__).parents[3] / "shared" / "captures"
INDEX = json.loads((PUBLIC / "index.json").read_text())["files"] if PUBLIC.exists() else []
PLAIN = "\n".join(LAYOUTS["plain"][0]) + "\n"


def read(folder, content, **options):
    path = folder / "capture.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return analyze(path, Options(**options))


def assert_is_the_record(found):
    assert found.sample_count == 12
    assert found.sample_interval_s == pytest.approx(1e-3)
    assert [window.duration_s for window in found.windows] == pytest.approx([4e-3, 2e-3])
    assert [window.charge_c for window in found.windows] == pytest.approx([80e-6, 40e-6])


@pytest.mark.parametrize("entry", INDEX, ids=lambda entry: entry["file"])
def test_public_files_give_their_listed_values(entry):
    path = PUBLIC / entry["file"]
    unit = entry["unit"] if "inferred" in entry["description"] else None
    cutting = {key: entry.get(key) for key in ("marker", "shunt_ohm", "supply_v")}
    found = analyze(path, Options(channel=entry["channel"], unit=unit, **cutting))
    assert (found.sample_count, found.unit) == (entry["sample_count"], entry["unit"])
    assert found.sample_interval_s == pytest.approx(entry["sample_interval_s"], rel=1e-8, abs=0)
    assert found.mean == pytest.approx(entry["mean"], rel=1e-8)
    assert found.overrange_count == entry.get("overrange_count", 0)
    for window, listed in zip(found.windows, entry.get("windows", []), strict=True):
        assert {key: getattr(window, key) for key in listed} == pytest.approx(listed)
    assert analyze(path, Options()).mean == found.mean
    if channel := entry.get("first_current_channel"):
        mean = analyze(path, Options(channel=channel)).mean
        assert mean == pytest.approx(entry["first_current_channel_mean_A"])


@pytest.mark.parametrize("block_bytes", [90, 1 << 20])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_windows(tmp_path, monkeypatch, layout, block_bytes):
    monkeypatch.setattr(text, "BLOCK_BYTES", block_bytes)
    lines, options = LAYOUTS[layout]
    assert_is_the_record(read(tmp_path, "\r\n".join(lines), **options))


SAVED_OTHERWISE = {
    "byte order mark": "\ufeff" + PLAIN,
    "carriage returns": PLAIN.replace("\n", "\r"),
    "title": "Run 7\n\nDate,2027-01-02\n" + PLAIN,
    "empty rows": PLAIN.replace("\n0.004", "\n\n  \n0.004") + ",,\n\n",
    "capitals": PLAIN.upper(),
    "tabs": PLAIN.replace(",", "\t"),
    "spaces": PLAIN.replace(",", " , "),
    "trailing separator": PLAIN.replace("\n", ",\n"),
    "quoted decimal commas": re.sub(r"[^,\n]+", r'"\g<0>"', PLAIN).replace(".", ","),
    "reversed": "\n".join(",".join(line.split(",")[::-1]) for line in PLAIN.splitlines()),
    "remarks": PLAIN.replace("\n", ',"a, b"\n'),
}


@pytest.mark.parametrize("change", SAVED_OTHERWISE)
def test_the_way_a_file_is_saved_changes_nothing(tmp_path, change):
    assert_is_the_record(read(tmp_path, SAVED_OTHERWISE[change], marker="marker"))


@pytest.mark.parametrize(
    "label", ["I(uA)", "I [μA]", "I/µA", "current_u_a", "Current (U A)", "Current in microamps"]
)
def test_a_prefix_is_never_dropped(label):
    unit = split_label(label)[1]
    assert (unit.symbol, unit.factor) == ("A", 1e-6)


@pytest.mark.parametrize("label", ["Channel A", "ch_a", "Current (x10 A)", "Current x10 A"])
def test_a_doubtful_unit_is_no_unit(label):
    assert split_label(label)[1] is None


@pytest.mark.parametrize(
    ("content", "message"),
    [("1.0\n\n2.0\n3.0\n", "line 2 is empty"), ("ca. 1.0\n2.0\n3.0\n", "neither names nor")],
)
def test_a_lone_column_never_drops_a_sample(tmp_path, content, message):
    with pytest.raises(MotebenchError, match=message):
        read(tmp_path, content, step_s=1)
    assert read(tmp_path, "NaN\n2.0\n3.0\n\n", step_s=1).lost_count == 1


MICRO = "\n".join(["t (s),I (µA)", *rows("{s:.3f},{ua:.0f}")])


@pytest.mark.parametrize(
    ("content", "hint", "settling"),
    [
        (PLAIN.replace("time_s", "time"), "--time-unit", {"time_unit": "s"}),
        (PLAIN.replace("time_s", "tick"), "--time", {"time": "tick", "time_unit": "s"}),
        ("\n".join(["time_s,probe", *rows("{s:.3f},{a}")]), "--unit", {"unit": "A"}),
        ("\n".join(["time_s,probe_v", *rows("{s:.3f},{v}")]), "--shunt", {"shunt_ohm": 10}),
        ("\n".join(["t_s,x_mA,i_a", *rows("{s:.3f},1,{a}")]), "--channel", {"channel": "i"}),
        ("\n".join(["current_a", *rows("{a}")]), "--step", {"step_s": 1e-3}),
        (MICRO.encode("cp1252"), "--encoding", {"encoding": "cp1252"}),
        (MICRO.encode("utf-16"), "--encoding", {"encoding": "utf-16"}),
        (
            "\n".join(["t_ms;i_mA", *rows("{i};{ua:,.0f}")]),
            "--decimal comma",
            {"decimal": "comma"},
        ),
        (
            "\n".join(["current_a", *rows("{a}")]).replace(".", ","),
            "--separator semicolon",
            {"separator": "semicolon", "step_s": 1e-3},
        ),
    ],
    ids=lambda value: value if str(value).startswith("--") else "",
)
def test_an_ambiguous_file_names_the_option_that_settles_it(tmp_path, content, hint, settling):
    with pytest.raises(MotebenchError, match=hint):
        read(tmp_path, content, threshold_a=0.01)
    assert_is_the_record(read(tmp_path, content, threshold_a=0.01, **settling))


@pytest.mark.parametrize("block_bytes", [30, 1 << 20])
@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("0.007,2 mA,0", "line 9, column current_a: '2 mA' is not a number"),
        ("0.007,0,002,0", "line 9, column 4: '0' lies beyond"),
        ("time_s,current_a,marker", "line 9, column time_s"),
        ("0.001,0.002,0", "backwards at line 9"),
        (",0.002,0", "line 9 has no usable time"),
    ],
)
def test_a_bad_row_is_named(tmp_path, monkeypatch, block_bytes, row, message):
    monkeypatch.setattr(text, "BLOCK_BYTES", block_bytes)
    with pytest.raises(MotebenchError, match=message):
        read(tmp_path, re.sub(r"0\.007,.*", row, PLAIN), marker="marker")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("time_s,current_a\n", "no rows of numbers"),
        (PLAIN.replace("0.000,0.002", "0.000,oops"), "neither names nor samples"),
        ("1," * 300, "limit is 256"),
        ("1" * 70_000, "longer than the limit"),
        ("\n".join(LAYOUTS["keithley"][0]).replace("Amp DC", "Volt DC", 1), "differs from"),
        ("\n".join(LAYOUTS["keithley"][0]).replace("01/03", "04/04"), "cannot be counted"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unusable_file_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(MotebenchError, match=message):
        read(tmp_path, content)
