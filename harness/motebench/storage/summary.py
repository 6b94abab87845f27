"""`summary.csv`, and `errors.json` beside it, which keeps each row's errors by source."""

import csv
import hashlib
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from motebench.analysis.uncertainty import Estimate, Source
from motebench.storage.files import MAX_FILE_BYTES, write_atomically
from motebench.user_files import read_limited

Cell = str | int | float | None
_FIGURE_COLUMNS = (
    *("metric", "value", "unit", "ci_low", "ci_high", "n"),
    *("source", "runtime", "truth", "published"),
)
RESERVED_COLUMNS = frozenset(("target", "task", *_FIGURE_COLUMNS))
_DIGITS = 9


@dataclass(frozen=True)
class Row:
    """One metric of one point, per single operation, in SI units."""

    point: str
    target: str
    task: str
    levels: Mapping[str, str | int]
    metric: str
    estimate: Estimate
    unit: str
    n: int
    source: str
    runtime: str
    truth: float | None = None
    published: float | None = None


def factor_names(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row.levels))


def as_records(rows: Sequence[Row]) -> list[dict[str, Cell]]:
    """The rows with the columns of `summary.csv`."""
    factors = factor_names(rows)
    return [
        {"target": row.target, "task": row.task}
        | {name: row.levels.get(name) for name in factors}
        | dict(zip(_FIGURE_COLUMNS, _figure_cells(row), strict=True))
        for row in rows
    ]


def _figure_cells(row: Row) -> tuple[Cell, ...]:
    estimate = row.estimate
    return (
        *(row.metric, _rounded(estimate.value), row.unit),
        *(_rounded(estimate.low), _rounded(estimate.high), row.n),
        *(row.source, row.runtime, _rounded(row.truth), _rounded(row.published)),
    )


def _rounded(value: float | None) -> float | None:
    return None if value is None else float(f"{value:.{_DIGITS}g}")


def csv_bytes(lines: Iterable[Iterable[Cell]]) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, line) for line in lines)
    return text.getvalue().encode()


def _inert(cell: Cell) -> Cell:
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell


def write_summary(folder: Path, rows: Sequence[Row]) -> str:
    """Returns the checksum that `read_summary` wants."""
    details = [
        vars(row)
        | {"estimate": [row.estimate.value, [[*s, v] for s, v in row.estimate.terms.items()]]}
        for row in rows
    ]
    lines = ",\n".join(json.dumps(detail, separators=(",", ":")) for detail in details)
    content = f"[\n{lines}\n]\n".encode()
    write_atomically(folder / "errors.json", content)
    write_atomically(folder / "summary.csv", summary_csv(rows))
    return hashlib.sha256(content).hexdigest()


def summary_csv(rows: Sequence[Row]) -> bytes:
    header = ["target", "task", *factor_names(rows), *_FIGURE_COLUMNS]
    return csv_bytes([header, *(record.values() for record in as_records(rows))])


def read_summary(folder: Path, checksum: str | None) -> list[Row]:
    content = read_limited(folder / "errors.json", MAX_FILE_BYTES)
    if checksum not in (None, hashlib.sha256(content).hexdigest()):
        raise ValueError("it does not match its checksum")
    rows = []
    for detail in json.loads(content):
        value, terms = detail["estimate"]
        estimate = Estimate(value, {Source(*term[:3]): term[3] for term in terms})
        rows.append(Row(**detail | {"estimate": estimate}))
    return rows
