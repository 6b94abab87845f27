"""Puts a run's sections together as a document."""

from collections.abc import Sequence

from motebench.report import method
from motebench.report.document import Document
from motebench.report.results import Results
from motebench.report.section import BaseSection
from motebench.report.sections import sections_of


def run_document(results: Results, sections: Sequence[BaseSection] = ()) -> Document:
    """`sections` take the place of the experiment's own."""
    experiment, manifest = results.experiment, results.run.manifest
    sections = sections or sections_of(experiment, str(results.run.folder))
    content = [block for section in sections for block in section.blocks(results)]
    return Document(
        name=manifest.name,
        title=results.title,
        subtitle=f"After {experiment.paper}" if experiment.paper else "",
        provenance=results.provenance(),
        body=[*method.failures(results), *content, *method.assumptions(results)],
        appendix=list(method.method(results)),
    )
