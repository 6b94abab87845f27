"""One document of every experiment, opening with a scorecard against the papers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from motebench.formatting import prefixed
from motebench.report import method, writers
from motebench.report.assemble import run_document
from motebench.report.document import DASH, Block, Cell, Column, Document, Heading, Paragraph, Table
from motebench.report.publishing import write_printed, write_report
from motebench.report.results import (
    Results,
    distinguishing,
    estimate_cell,
    published_cell,
    title_of,
)
from motebench.storage.files import write_atomically
from motebench.storage.run import Run
from motebench.units import unit_size

NAME = "all-experiments"
_SCORECARD_COLUMNS = (
    Column(("Point",), numeric=False, prose=True),
    Column(("Figure",), numeric=False),
    Column(("Paper",)),
    Column(("Ours",)),
    Column(("Ratio",)),
    Column(("Why",), numeric=False),
)


def write_all(runs: Sequence[Run], folder: Path) -> list[Path]:
    """Each run's own report, then all of them as one PDF and as `index.html`."""
    everything = sorted(
        map(Results, runs), key=lambda r: (not r.experiment.paper, r.experiment.paper)
    )
    documents = [run_document(results) for results in everything]
    written = [write_report(r.run, folder, d) for r, d in zip(everything, documents, strict=True)]
    whole = collected_document(everything, documents)
    write_atomically(index := folder / "index.html", writers.as_html(whole))
    return [*written, write_printed(whole, folder), index]


def collected_document(everything: Sequence[Results], documents: Sequence[Document]) -> Document:
    caveats = dict.fromkeys(text for results in everything for text in method.caveats(results))
    body: list[Block] = [*map(Paragraph, caveats)]
    if cards := [block for results in everything for block in _scorecard(results)]:
        body += [Heading("Scorecard"), *cards]
    for document in documents:
        body += [Heading(document.title), Paragraph(_byline(document))]
        body += [
            replace(b, level=b.level + 1) if isinstance(b, Heading) else b for b in document.body
        ]
    provenance = " ".join(dict.fromkeys(document.provenance for document in documents))
    return Document(
        NAME, "What security costs on sensor motes", "", provenance, body, contents=True
    )


def _byline(document: Document) -> str:
    source = f"{document.subtitle}. " if document.subtitle else ""
    return f"{source}The method and the uncertainty budget are in {document.name}.pdf."


def _scorecard(results: Results) -> Iterator[Block]:
    compared = [
        (point, row, published)
        for point in results.points
        for row in point.rows.values()
        if (published := results.published(point, row.metric))
    ]
    if not compared:
        return
    points = list({point.entry.id: point for point, _, _ in compared}.values())
    names = distinguishing(points, ()) or ["task"]
    reasons = list(
        dict.fromkeys(published.table.why for _, _, published in compared if published.table.why)
    )
    rows = []
    for point, row, published in compared:
        value = published.value
        unit = published.table.unit if published.table.per == 1 else prefixed(value, row.unit)[0]
        size, ratio = unit_size(unit, row.unit), row.estimate.value / value if value else None
        rows.append(
            [
                Cell(point.labels(names)),
                Cell(
                    ", ".join(
                        filter(None, (f"{title_of(row.metric)} ({unit})", published.table.cite))
                    )
                ),
                published_cell(published, size),
                estimate_cell(row.estimate, size),
                DASH if ratio is None else Cell(f"{ratio:.3g}", value=ratio),
                Cell(f"({reasons.index(published.table.why) + 1})" if published.table.why else ""),
            ]
        )
    experiment = results.experiment
    text = f"{experiment.title or experiment.name}, per operation. {experiment.paper}."
    yield Table(results.caption(text.replace(". .", "."), points), _SCORECARD_COLUMNS, rows)
    yield from (Paragraph(f"({n}) {reason}") for n, reason in enumerate(reasons, 1))
