"""The one PDF and the index, made from an experiment whose every text is markup somewhere."""

import html
import json
import os
import re
import subprocess

import pytest

from motebench.experiment.loading import folder_name
from motebench.report import writers
from motebench.report.document import Cell, Column, Document, Table
from support import runs
from support.reports import compile_latex, csv_rows, pdf_text, restyled

NASTY = r'=1+1 #panic() $x^2$ <script>document.title=1</script> \input{no} ../../up "q" %_&~]'
TEXT = json.dumps(NASTY)
AWKWARD = f"""
name = {TEXT}
title = {TEXT}
paper = {TEXT}
notes = [{TEXT}]
labels = {{ algorithm = {{ ccm-aes128 = {TEXT} }} }}
published = {{ metric = "rom", unit = "B", figures = [9], cite = "#$", why = {TEXT} }}

[[report]]
kind = "table"
heading = {TEXT}
text = {TEXT}
caption = {TEXT}
rows = "algorithm"
where = {{ kind = "aead" }}
show = {{ metric = "cycles", title = "$#" }}

[[report]]
kind = "bars"
rows = "algorithm"
caption = {TEXT}
show = {{ metric = "cycles", title = '$\\nothing$ <script>' }}
"""
QUOTING = """
title = "Quoting"
paper = "a paper"
report = [{ kind = "traces", where = { task = "frame.send" } }]

[[published]]
cite = "Table 1"
metric = "cycles"
unit = "cycles"
per = 100
where = { task = "ccm-aes128.encrypt", payload = 16 }
figures = [[5e6, 1e4]]
why = "Slower code."

[[published]]
metric = "cycles"
unit = "%"
relative_to = { payload = 16 }
where = { task = "ccm-aes128.encrypt", payload = 32 }
figures = [211.24]
"""
PROBE = """<script>
addEventListener("load", () => {
  const head = [...document.querySelectorAll("th")].find((th) => th.textContent.startsWith("$#"));
  const column = () => [...head.closest("table").tBodies[0].rows].map(
    (row) => parseFloat(row.cells[head.cellIndex].textContent.replaceAll(",", "")));
  const orders = [column()];
  for (const _ of "12") { head.firstChild.click(); orders.push(column()); }
  document.body.textContent = JSON.stringify({
    orders,
    title: document.title,
    scripts: document.scripts.length,
    headings: [...document.querySelectorAll("h2")].map((h) => h.textContent),
    widths: [...document.images].map((image) => image.naturalWidth),
    captions: [...document.images].map((image) => image.alt),
    lost: [...document.links].filter((link) => !document.querySelector(link.hash)).length,
    fetched: performance.getEntriesByType("resource").length,
    outside: document.querySelectorAll('[src]:not([src^="data:"])').length,
  });
});
</script>"""


@pytest.fixture(scope="module")
def root(matrix, tmp_path_factory):
    root = tmp_path_factory.mktemp("collection") / "deep" / "down"
    restyled(matrix, AWKWARD, root / "results", name=folder_name(NASTY))
    restyled(matrix, QUOTING, root / "results", name="quoting")
    done = runs.cli("report", "--results", root / "results", "--reports", root / "reports")
    assert done.exit_code == 0
    return root


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_the_scorecard_has_absolute_figures_and_percentages(matrix, root):
    short, long = (
        runs.figure(matrix, "cycles", task="ccm-aes128.encrypt", payload=size).estimate.value
        for size in (16, 32)
    )
    absolute, relative = csv_rows(root / "reports" / "all-experiments" / "table-3.csv")
    figures = [float(absolute[key]) for key in ("Paper", "Paper ±", "Ours", "Ratio")]
    assert figures == pytest.approx([50_000, 100, short, short / 50_000])
    assert absolute["Caption"].endswith("(1) Slower code.")
    assert float(relative["Paper"]) == 211.24
    assert float(relative["Ours"]) == pytest.approx(100 * (long / short - 1))


def test_the_pdf_has_contents_by_paper(root):
    text = pdf_text(root / "reports" / "all-experiments.pdf")
    assert re.search(r"Contents .*Scorecard .*A paper .*Quoting .*Each figure that a paper", text)


def test_the_same_results_give_the_same_bytes_in_another_process(root, tmp_path):
    settings = {"PYTHONHASHSEED": "5", "TZ": "Asia/Tokyo", "SOURCE_DATE_EPOCH": "1"}
    command = [runs.MOTEBENCH, "report", "--results", root / "results"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | settings, check=True)
    assert contents(tmp_path / "reports") == contents(root / "reports")


def test_text_chooses_no_path(root, tmp_path):
    path = runs.write(tmp_path, f"name = {TEXT}\n" + runs.SMALL + '[[report]]\nkind = "text"')
    folders = "--results", root / "results2", "--reports", root / "reports2", "--workers", 1
    assert runs.cli("run", path, "--set", "task=skipjack.encrypt", *folders).exit_code == 0
    everything = [p.relative_to(root.parents[1]) for p in root.parents[1].rglob("*")]
    assert {p.parts[:2] for p in everything} == {("deep",), ("deep", "down")}
    assert all(re.fullmatch(r"[\w./-]+", str(p)) for p in everything)
    assert (root / "reports2" / f"{folder_name(NASTY)}.pdf").is_file()


def test_text_stays_text_in_pdf_and_csv(root):
    squeezed = NASTY.replace(" ", "")
    assert (
        pdf_text(root / "reports" / f"{folder_name(NASTY)}.pdf").replace(" ", "").count(squeezed)
        >= 7
    )
    row = csv_rows(root / "reports" / folder_name(NASTY) / "table-1.csv")[0]
    assert row["Algorithm"] == f"'{NASTY}"
    assert row["Caption"].startswith(f"'{NASTY}")


def test_latex_compiles_alone_and_by_input(root, tmp_path):
    alone = tmp_path / "alone.tex"
    alone.write_bytes((root / "reports" / "all-experiments.tex").read_bytes())
    inputs = [f"\\input{{{p}}}\\clearpage" for p in (root / "reports" / "quoting").glob("*.tex")]
    inputs += [f"\\input{{{root / 'reports' / folder_name(NASTY) / 'table-1.tex'}}}"]
    paper = tmp_path / "paper.tex"
    lines = [r"\documentclass{article}\begin{document}", *inputs, r"\end{document}"]
    paper.write_text("\n".join(lines))
    for source in alone, paper:
        assert "Overfull" not in compile_latex(source)
        text = pdf_text(source.with_suffix(".pdf")).replace(" ", "")
        assert "#panic()" in text
        assert r"\input{no}" in text


def test_latex_compiles_with_very_many_long_tables(tmp_path):
    columns = [Column(("Point",), numeric=False, prose=True), Column(("Value",))]
    rows = [[Cell("a label that takes two lines " * 3), Cell(str(n))] for n in range(50)]
    document = Document("long", "Long", "", "", [Table("Long.", columns, rows)] * 40)
    (source := tmp_path / "long.tex").write_bytes(writers.as_latex(document))
    assert not re.search("Overfull|too large", compile_latex(source))


@pytest.mark.parametrize("width, page", [(2, 1), (12, 2)])
def test_a_table_too_wide_for_a_papers_column_spans_both(tmp_path, width, page):
    table = Table("Wide.", [Column(("Heading",))] * width, [[Cell("1")] * width])
    document = Document("my_run", "", "", "", [table])
    paper = tmp_path / "paper.tex"
    paper.write_bytes(
        rb"\documentclass[twocolumn]{article}\begin{document}See page \pageref{tab:my_run-3}."
        + writers.table_as_latex(table, document, 3)
        + rb"\end{document}"
    )
    compile_latex(paper)
    compile_latex(paper)
    # LaTeX sets a table that spans both columns at the top of the next page.
    assert f"See page {page}." in pdf_text(paper.with_suffix(".pdf"))


def test_the_index_sorts_and_shows_traces_in_a_browser(root, tmp_path):
    page = tmp_path / "index.html"
    page.write_text((root / "reports" / "index.html").read_text() + PROBE)
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync dump-dom"
    flags += " no-sandbox" if os.geteuid() == 0 else ""
    command = ["chromium", *(f"--{flag}" for flag in flags.split())]
    command += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path / 'profile'}"]
    dom = subprocess.run([*command, page.as_uri()], capture_output=True, text=True, timeout=180)
    seen = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom.stdout, re.DOTALL)[1]))
    first, ascending, descending = seen["orders"]
    assert first != ascending == sorted(first) == descending[::-1]
    assert seen["title"] == "What security costs on sensor motes"
    assert NASTY in seen["headings"]
    assert seen["scripts"] == 2  # the page's own, and the probe
    assert len(seen["widths"]) == 2
    assert all(seen["widths"])
    assert seen["captions"][1].startswith("Supply current.")
    assert seen["lost"] == seen["fetched"] == seen["outside"] == 0
