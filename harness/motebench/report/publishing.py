"""Writes reports into a folder."""

from pathlib import Path

from motebench.report import writers
from motebench.report.assemble import run_document
from motebench.report.document import Document, Table
from motebench.report.results import Results
from motebench.storage.files import write_atomically
from motebench.storage.run import Run
from motebench.storage.summary import summary_csv


def write_report(run: Run, folder: Path, document: Document | None = None) -> Path:
    """NAME.pdf, .html, .tex and .csv, and each table alone under NAME/. Returns the PDF."""
    document = document or run_document(Results(run))
    write_atomically(folder / f"{document.name}.csv", summary_csv(run.rows))
    write_atomically(folder / f"{document.name}.html", writers.as_html(document))
    return write_printed(document, folder)


def write_printed(document: Document, folder: Path) -> Path:
    tables = folder / document.name
    written = set()
    for _, number, block in document.numbered():
        if isinstance(block, Table):
            latex = writers.table_as_latex(block, document, number)
            for suffix, data in ("tex", latex), ("csv", writers.table_as_csv(block)):
                written.add(path := tables / f"table-{number}.{suffix}")
                write_atomically(path, data)
    for suffix in ("tex", "csv"):
        for stale in set(tables.glob(f"table-[0-9]*.{suffix}")) - written:
            stale.unlink()
    write_atomically(folder / f"{document.name}.tex", writers.as_latex(document))
    write_atomically(pdf := folder / f"{document.name}.pdf", writers.as_pdf(document))
    return pdf
