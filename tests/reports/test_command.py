"""`motebench report`: pivots, and runs that are less than whole."""

from pathlib import Path

import pytest

from support import runs
from support.reports import csv_rows, pdf_text, restyled

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_a_pivot_holds_the_summarys_figures(matrix, tmp_path):
    options = "--rows", "Mode", "--columns", "payload", "--metric", "cycles,rom"
    done = runs.cli(
        "report", matrix.folder, "--reports", tmp_path, *options, "--where", "mode=ccm,gcm"
    )
    assert done.stdout.split() == [str(tmp_path / "matrix-pivot.pdf")]
    assert not (tmp_path / "matrix.pdf").exists()
    rows = csv_rows(tmp_path / "matrix-pivot" / "table-1.csv")
    assert [row["Mode"] for row in rows] == ["CCM", "GCM"]
    assert (
        "target: TelosB, TinyOS; cipher: AES-128; operation: encrypt; header: 0"
        in rows[0]["Caption"]
    )
    for row in rows:
        for payload in 16, 32:
            point = {"task": f"{row['Mode'].lower()}-aes128.encrypt", "payload": payload}
            for metric, heading in ("cycles", "Cycles"), ("rom", "ROM (B)"):
                expected = runs.figure(matrix, metric, **point).estimate.value
                assert float(row[f"{payload} B, {heading}"]) == pytest.approx(expected)


def test_a_pivot_on_the_cipher_alone_still_says_that_ocb2_is_broken(matrix, tmp_path):
    runs.cli(
        "report", matrix.folder, "--reports", tmp_path, "--rows", "cipher", "--where", "mode=ocb2"
    )
    (caption,) = {row["Caption"] for row in csv_rows(tmp_path / "matrix-pivot" / "table-1.csv")}
    assert "OCB2 with AES-128 (broken)" in caption


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--rows", "paylod"), "the nearest is 'payload'"),
        (("--metric", "cycle"), "the nearest is 'cycles'"),
        (("--where", "payload=17"), "17"),
        (("--where", "payload=25", "--where", "mode=ccm"), "no point has all"),
        (("--rows", "payload", "--columns", "payload"), "both"),
        (("--battery", "interval=5"), "the nearest is 'interval_s'"),
        (("--battery", "interval_s=soon"), "interval_s"),
        (("--battery", "interval_s=nan"), "interval_s"),
    ],
)
def test_a_bad_option_is_named_and_writes_nothing(matrix, tmp_path, options, message):
    done = runs.cli("report", matrix.folder, "--reports", tmp_path, *options)
    assert done.exit_code != 0
    assert message in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_gap_in_the_matrix_is_a_dash_with_its_reason(tmp_path):
    toml = runs.SMALL.split("targets")[0] + 'targets = ["mica2-tinysec", "telosb-tinyos"]\n'
    toml += 'tasks = ["aes128.encrypt", "aes128-cc2420.encrypt"]'
    run = runs.run(runs.write(tmp_path, toml), tmp_path / "results")
    runs.cli("report", run.folder, "--reports", tmp_path, "--columns", "target", "--metric", "rom")
    rows = csv_rows(tmp_path / "small-pivot" / "table-1.csv")
    assert [bool(row["Mica2, TinySec, ROM (B)"]) for row in rows] == [True, False]
    assert all(row["TelosB, TinyOS, ROM (B)"] for row in rows)
    assert "mica2-tinysec has no task" in pdf_text(tmp_path / "small-pivot.pdf")


@pytest.mark.parametrize("failing", [{"gcm"}, {"ccm", "gcm", "ocb2", None}])
def test_a_failed_point_is_listed_and_has_no_figure(matrix, tmp_path, failing):
    failed = {
        point.id: "the mote reset"
        for point in matrix.manifest.points
        if point.traits.get("mode") in failing
    }
    published = '[[published]]\nmetric = "rom"\nunit = "B"\nwhere = { payload = 16 }\nfigures = [7]'
    run = restyled(matrix, published, tmp_path / "results", failures=failed)
    run.finish([row for row in matrix.rows if row.point not in failed])
    done = runs.cli("report", "--results", tmp_path / "results", "--reports", tmp_path)
    assert done.exit_code == 0
    for name in "matrix.pdf", "all-experiments.pdf":
        assert "GCM with AES-128, encryption, 32 B: the mote reset" in pdf_text(tmp_path / name)
    card = csv_rows(tmp_path / "all-experiments" / "table-2.csv")
    assert [not row["Ours"] for row in card] == [m in failing for m in ("ccm", "gcm", "ocb2")]


def test_an_experiment_without_report_tables_gets_a_table_and_bars(tmp_path):
    folders = "--results", tmp_path / "results", "--reports", tmp_path, "--workers", 1
    done = runs.cli(
        "run", EXAMPLES / "xtea.toml", "--quick", "--set", "target=mica2-tinysec", *folders
    )
    assert done.exit_code == 0
    text = pdf_text(tmp_path / "xtea.pdf")
    assert "Figure 1." in text
    assert "payload (B): 24" in text
    assert "emulated, on the builtin runtime, quick protocol" in text
    tasks = [row["Task"] for row in csv_rows(tmp_path / "xtea" / "table-1.csv")]
    assert tasks[0] == "XTEA, encryption"
    assert len(tasks) == 4


def test_an_experiment_named_index_does_not_lose_its_report(matrix, tmp_path):
    restyled(matrix, "", tmp_path / "results", name="index")
    done = runs.cli("report", "--results", tmp_path / "results", "--reports", tmp_path / "reports")
    assert done.exit_code != 0
    assert "would overwrite" in done.stderr
