"""Finds the table in the opening lines of a text file: its separator, first row and header."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from motebench.errors import MotebenchError
from motebench.imported.units import NUMBER

Row = list[str]

MAX_COLUMNS = 256
OVER_RANGE = r"(?i)[-+]?(?:∞|inf|infinity|overload|overflow|ovld|ovl|ol)"
LOST = r"(?i)|[-+]?nan|n/a|#n/a|na|null"
CLOCK = r"([0-9]{1,2}):([0-9]{2}):([0-9]{2}(?:[.,][0-9]+)?)"
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " "}


@dataclass(frozen=True)
class Table:
    separator: str
    skipped_lines: int
    header: list[Row]  # the rows above the samples, without the empty ones
    rows: list[Row]  # the first samples; every row here and in `header` is padded to one length
    filled: tuple[int, ...]  # the columns that hold numbers or times of day

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows if row[column]]

    def setting(self, *names: str) -> Row:
        """The header's row that opens with one of the names; empty cells if there is none."""
        rows = (row for row in self.header if row[0].casefold().rstrip(": ") in names)
        return next(rows, [""] * len(self.rows[0]))


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(NUMBER, cell))


def is_clock(cell: str) -> bool:
    return bool(re.search(CLOCK, cell))


def is_sample(cell: str) -> bool:
    return is_number(cell) or is_clock(cell) or bool(re.fullmatch(OVER_RANGE, cell))


def settings_beside_samples(row: Row) -> bool:
    """Tektronix TDS scopes write their settings to the left of the first samples."""
    return (
        len(row) > 4
        and row[0].casefold().startswith("record")
        and not is_number(row[2])
        and is_number(row[3])
    )


def find_table(lines: list[str], separator: str | None) -> Table:
    separator = _named_separator(separator) if separator else _find_separator(lines)
    rows = [_split(line, separator) for line in lines]
    width = max(map(len, rows), default=0)
    if width > MAX_COLUMNS:
        raise MotebenchError(f"it has {width} columns, and the limit is {MAX_COLUMNS}")
    filled = _filled_columns(rows)
    first = _first_sample_row(rows, filled)
    padded = [row + [""] * (width + 1 - len(row)) for row in rows]
    header, body = ([row for row in part if any(row)] for part in (padded[:first], padded[first:]))
    if not body:
        raise MotebenchError("it has a header but no samples")
    return Table(separator, first, header, body, filled)


def _named_separator(name: str) -> str:
    if name not in (*SEPARATORS, *SEPARATORS.values()):
        raise MotebenchError(f"--separator takes one of {', '.join(SEPARATORS)}, not {name!r}")
    return SEPARATORS.get(name, name)


def _find_separator(lines: list[str]) -> str:
    """A comma beside tabs or semicolons is a decimal mark, so those come first."""
    last = [line.strip(" ") for line in lines if re.search("[0-9]", line)][-9:]
    common = (mark for mark in "\t;, " if 2 * sum(mark in line for line in last) > len(last))
    return next(common, ",")


def _split(line: str, separator: str) -> Row:
    try:
        cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise MotebenchError(f"it is not a table: {error}") from None
    return [cell.strip() for cell in cells]


def _filled_columns(rows: list[Row]) -> tuple[int, ...]:
    patterns = [tuple(i for i, cell in enumerate(row) if is_sample(cell)) for row in rows[-200:]]
    counts = Counter([pattern for pattern in patterns if pattern][-9:])
    if not counts:
        raise MotebenchError(
            "no rows of numbers were found at its start; if it has some, give --separator"
        )
    return max(counts, key=lambda pattern: (counts[pattern], len(pattern)))


def _first_sample_row(rows: list[Row], filled: tuple[int, ...]) -> int:
    for index, row in enumerate(rows):
        if row and row[0].casefold() == "x_value":  # LabVIEW's settings look like samples
            return index + 1
        if settings_beside_samples(row):
            return index
    for index, row in enumerate(rows):
        cells = [row[column] for column in filled if column < len(row)]
        readable = all(is_sample(cell) or re.fullmatch(LOST, cell) for cell in cells)
        if len(cells) == len(filled) and readable and any(cells):
            return index
    raise AssertionError("the row that gave the filled columns fits them")


def decimal_mark(table: Table, column: int, given: str | None) -> str:
    """The decimal mark of one column, unless it could as well be a thousands separator."""
    if given is not None:
        if given not in ("point", "comma", ".", ","):
            raise MotebenchError(f"--decimal takes point or comma, not {given!r}")
        return "," if given in ("comma", ",") else "."
    stated = table.setting("decimal_separator")[1]
    if stated in (".", ","):
        return stated
    cells = [cell for cell in table.cells(column) if is_number(cell)]
    mark = "," if any("," in cell for cell in cells) else "."
    marked = [cell for row in table.rows for cell in row if mark in cell and is_number(cell)]
    grouped = all(re.fullmatch(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}", cell) for cell in marked)
    if marked and grouped and (mark == "," or table.separator == ";"):
        name = "comma" if mark == "," else "point"
        raise MotebenchError(
            f"the {name} in {marked[0]!r} may mark decimals or thousands; give --decimal {name} "
            "if it marks decimals, or save the file without thousands separators"
        )
    return mark
