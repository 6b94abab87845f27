"""A stored run as one table, arranged as the user asks."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from motebench.errors import MotebenchError, unknown
from motebench.network.scenarios import is_scenario
from motebench.report.assemble import run_document
from motebench.report.publishing import write_report
from motebench.report.results import Results, Where
from motebench.report.sections import section_from


def write_pivot(
    results: Results,
    folder: Path,
    rows: Sequence[str],
    columns: Sequence[str],
    metrics: Sequence[str],
    where: Where,
) -> Path:
    """Writes NAME-pivot.pdf and its companions, leaving the run's own report alone."""
    rows, columns, metrics = _split(rows), _split(columns), _split(metrics)
    if twice := set(rows) & set(columns):
        raise MotebenchError(f"{min(twice)} cannot be in both --rows and --columns")
    _check(results, [*rows, *columns, *where], metrics, where)
    if not metrics and is_scenario(results.points[0].entry.task):
        metrics = [row.metric for row in results.run.rows[:1]]
    table = {"kind": "table", "rows": rows, "columns": columns, "where": where}
    section = section_from(table | ({"show": metrics} if metrics else {}), "report")
    document = run_document(results, [section])
    return write_report(results.run, folder, replace(document, name=f"{document.name}-pivot"))


def _split(names: Sequence[str]) -> list[str]:
    return [part.strip().lower() for name in names for part in name.split(",") if part.strip()]


def _check(results: Results, names: Sequence[str], metrics: Sequence[str], where: Where) -> None:
    known = list(dict.fromkeys(name for point in results.points for name in point.coordinates))
    measured = list(dict.fromkeys(metric for point in results.points for metric in point.rows))
    for kind, given, choices in ("factor", names, known), ("metric", metrics, measured):
        for name in given:
            if name not in choices:
                raise MotebenchError(f"{results.run.folder}: {unknown(kind, name, choices)}")
    for name, levels in where.items():
        present = list(dict.fromkeys(point.level(name) for point in results.points))
        for level in levels:
            if level not in present:
                raise MotebenchError(f"--where: {unknown(name, level, filter(None, present))}")
    if not results.select(where):
        raise MotebenchError("--where: no point has all of these levels")
