"""One document of every experiment, by paper, opening with a scorecard against the papers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from motebench.errors import MotebenchError
from motebench.report import method, writers
from motebench.report.assemble import run_document
from motebench.report.document import Block, Document, Heading, Paragraph
from motebench.report.publishing import write_printed, write_report
from motebench.report.results import Results, joint_provenance
from motebench.report.scorecard import scorecard
from motebench.report.talk import talk_summary
from motebench.storage.files import write_atomically
from motebench.storage.run import Run

NAME = "all-experiments"
INDEX = "index"
_WITHOUT_PAPER = "Further experiments"


def write_all(
    runs: Sequence[Run], folder: Path, battery: Mapping[str, str] | None = None
) -> list[Path]:
    """Each run's own report, then all of them as one PDF and as `index.html`."""
    for run in runs:
        if run.manifest.name.lower() in (NAME, INDEX):
            raise MotebenchError(
                f"{run.folder}: the collected report would overwrite that of an experiment named "
                f"{run.manifest.name!r}; rename it, or leave it out"
            )
    everything = sorted((Results(run, battery) for run in runs), key=_order)
    documents = {results: run_document(results) for results in everything}
    written = [write_report(results.run, folder, each) for results, each in documents.items()]
    whole = collected_document(documents)
    write_atomically(index := folder / f"{INDEX}.html", writers.as_html(whole))
    return [*written, write_printed(whole, folder), index]


def _order(results: Results) -> tuple[bool, str, str]:
    paper = results.experiment.paper
    return not paper, paper.lower(), results.run.manifest.name


def collected_document(documents: Mapping[Results, Document]) -> Document:
    papers: dict[str, list[Results]] = {}
    for results in documents:
        paper = results.experiment.paper or _WITHOUT_PAPER
        papers.setdefault(paper[0].upper() + paper[1:], []).append(results)
    caveats = dict.fromkeys(text for results in documents for text in method.caveats(results))
    body = list(scorecard(papers, talk_summary(list(documents))))
    for paper, runs in papers.items():
        body.append(Heading(paper))
        body += [block for results in runs for block in _chapter(documents[results])]
    return Document(
        name=NAME,
        title="What security costs on sensor motes",
        subtitle="",
        provenance=joint_provenance(list(documents)),
        body=body,
        abstract=list(caveats),
        contents=True,
    )


def _chapter(document: Document) -> Iterator[Block]:
    yield Heading(document.title, 2)
    yield Paragraph(f"The method and the uncertainty budget are in {document.name}.pdf.")
    for block in document.body:
        if isinstance(block, Heading):
            block = replace(block, level=block.level + 2, listed=False)
        yield block
