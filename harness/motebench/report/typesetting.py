"""A table as print sets it: numbers aligned on the point, and repeated labels left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from motebench.report.document import Cell, Table

_LINE_CHARACTERS = 85
_THIN = "\N{NARROW NO-BREAK SPACE}"


@dataclass(frozen=True)
class PrintedCell:
    """Each padding is text to hide after the cell, with the width that its part lacks."""

    text: str
    padding: str = ""
    plus_minus: str = ""
    interval_padding: str = ""
    rows: int = 1  # that it spans; the cells that it covers are left out


@dataclass(frozen=True)
class PrintedRow:
    cells: Sequence[PrintedCell]
    opens_group: bool


def printed_rows(table: Table) -> Iterator[PrintedRow]:
    columns = [
        _aligned(cells, column.uniform) if column.numeric else [PrintedCell(str(c)) for c in cells]
        for column, cells in zip(table.columns, zip(*table.rows, strict=True), strict=False)
    ]
    rows = list(zip(*columns, strict=True))
    repeats = [0, *(_shared(a, b, table.nested) for a, b in pairwise(rows))]
    for number, row in enumerate(rows):
        cells = list(row[repeats[number] :])
        for index, column in enumerate(range(repeats[number], table.nested)):
            below = takewhile(column.__lt__, repeats[number + 1 :])
            cells[index] = replace(cells[index], rows=1 + len(list(below)))
        yield PrintedRow(cells, number > 0 and not repeats[number] and any(repeats))


def prose_share(table: Table) -> float:
    """The part of a line for each column that wraps, where the typesetter cannot work it out."""
    fixed = [
        2 + max(len(column.heads[-1]), *(len(str(row[n])) for row in table.rows))
        for n, column in enumerate(table.columns)
        if not column.prose
    ]
    return max(0.35, (0.96 - sum(fixed) / _LINE_CHARACTERS) / (len(table.columns) - len(fixed)))


def _shared(above: Sequence[PrintedCell], row: Sequence[PrintedCell], most: int) -> int:
    return next((n for n in range(most) if above[n] != row[n]), most)


def _aligned(cells: Sequence[Cell], on_the_point: bool) -> list[PrintedCell]:
    fractions = ["".join(cell.text.partition(".")[1:]) if on_the_point else "" for cell in cells]
    intervals = [cell.plus_minus and f"{_THIN}±{_THIN}{cell.plus_minus}" for cell in cells]
    longest_fraction, longest_interval = max(fractions, key=len), max(intervals, key=len)
    return [
        PrintedCell(
            cell.text,
            longest_fraction[len(fraction) :],
            interval,
            longest_interval[len(interval) :],
        )
        for cell, fraction, interval in zip(cells, fractions, intervals, strict=True)
    ]
