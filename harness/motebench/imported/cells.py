"""Turns a block of lines into numbers, with Polars."""

import re
from contextlib import suppress
from datetime import datetime

import numpy as np
import polars as pl

from motebench.analysis.windows import Samples
from motebench.errors import MotebenchError
from motebench.imported.layout import ClockColumns, Column
from motebench.imported.table import CLOCK, LOST, OVER_RANGE

_DATE = r"[0-9]{1,4}[-/. ][0-9A-Za-z]{1,3}[-/. ][0-9]{1,4}"
_STAMP = rf"(?i)^({_DATE})?[ T]*{CLOCK} *([AP]M)?(?:Z|[-+][0-9:]{{2,5}})?$"
_DATE_ORDERS = ("%Y %m %d", "%m %d %Y", "%d %m %Y", "%m %d %y", "%d %m %y", "%d %b %Y", "%d %b %y")


def read_clean(
    block: bytes, separator: str, named_width: int, marks: dict[int, str]
) -> dict[int, Samples] | None:
    """The columns in `marks`, if every line is alike and they hold nothing but numbers."""
    comma = "," in marks.values()
    width = block.count(separator.encode(), 0, block.find(b"\n")) + 1
    if width <= max(marks) or b'"' in block or (comma and (separator == "," or b"." in block)):
        return None
    try:
        frame = pl.read_csv(
            block,
            has_header=False,
            separator=separator,
            quote_char=None,
            schema={str(i): pl.Float64 if i in marks else pl.String for i in range(width)},
            decimal_comma=comma,
        )
    except pl.exceptions.PolarsError:
        return None
    if any(frame[str(index)].has_nulls() for index in marks):
        return None
    if any(column.null_count() < frame.height for column in frame.get_columns()[named_width:]):
        return None
    return {index: frame[str(index)].to_numpy() for index in marks}


class Cells:
    """A block read as text, which is slower, but copes with untidy rows and can name a bad one."""

    def __init__(self, block: bytes, separator: str, width: int, first_line: int) -> None:
        block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if separator == " ":
            block = re.sub(rb"(?m)^ +| +$| +(?= )", b"", block)
        self.line_count = block.count(b"\n")
        names = [str(index) for index in range(width + 2)]
        try:
            frame = pl.read_csv(
                separator.join(names).encode() + b"\n" + block,
                separator=separator,
                infer_schema=False,
                truncate_ragged_lines=True,
                encoding="utf8-lossy",
            )
        except pl.exceptions.PolarsError:
            raise MotebenchError(
                f"a quotation mark is out of place at or after line {first_line}"
            ) from None
        self._frame = (
            frame.select(pl.all().fill_null("").str.strip_chars())
            .with_row_index("line", first_line)
            .filter(pl.any_horizontal(pl.col(names) != ""))
        )
        self.lines: Samples = self._frame["line"].to_numpy()
        for index in (width, width + 1):
            beyond = Column(index, str(index + 1))
            self.refuse(self.text(beyond) != "", beyond, "lies beyond the last named column")

    def text(self, column: Column) -> pl.Series:
        return self._frame[str(column.index)]

    def refuse(self, bad: pl.Series, column: Column, reason: str) -> None:
        if bad.any():
            row = bad.arg_true()[0]
            cell = self.text(column)[row][:40]
            raise MotebenchError(f"line {self.lines[row]}, column {column.name}: {cell!r} {reason}")

    def numbers(self, column: Column, mark: str) -> Samples:
        text = self.text(column)
        other, name = (".", "point") if mark == "," else (",", "comma")
        self.refuse(
            text.str.contains(f"^[-+]?[0-9]*[{other}][0-9]+([eE][-+]?[0-9]+)?$"),
            column,
            f"has a decimal {name}, unlike what was expected; if all do, give --decimal {name}",
        )
        values = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
        if not values.has_nulls():
            return values.to_numpy()
        over, lost = text.str.contains(f"^(?:{OVER_RANGE})$"), text.str.contains(f"^(?:{LOST})$")
        self.refuse(values.is_null() & ~over & ~lost, column, "is not a number")
        infinities = np.where(text.str.starts_with("-").to_numpy(), -np.inf, np.inf)
        return np.where(over.to_numpy(), infinities, values.to_numpy())


class WallClock:
    """Dates and times of day, as seconds since the first row's whole second."""

    def __init__(self, columns: ClockColumns) -> None:
        self._columns = columns
        self._days: dict[str, int] = {}
        self._origin_s: float | None = None

    def seconds(self, cells: Cells) -> Samples:
        clock, date = self._columns.clock, self._columns.date
        stamps = cells.text(clock)
        if date and date != clock:
            stamps = cells.text(date) + " " + stamps
        parts = stamps.str.extract_groups(_STAMP).struct.unnest()
        dates, hours, minutes, seconds, half = parts.get_columns()
        cells.refuse(hours.is_null(), clock, "and its date do not read as a time")
        hour = hours.cast(pl.Int64).to_numpy()
        afternoon = (half.str.to_uppercase() == "PM").fill_null(False).to_numpy()
        hour = np.where(half.is_null().to_numpy(), hour, hour % 12 + 12 * afternoon)
        minute = (self._day_numbers(dates.fill_null("")) * 24 + hour) * 60
        whole = (minute + minutes.cast(pl.Int64).to_numpy()) * 60
        second = seconds.str.replace(",", ".", literal=True).cast(pl.Float64).to_numpy()
        if self._origin_s is None:
            self._origin_s = float(whole[0] + np.floor(second[0]))
        return np.asarray(whole - self._origin_s + second)

    def _day_numbers(self, dates: pl.Series) -> Samples:
        for date in dates.unique(maintain_order=True):
            if date not in self._days:
                last = next(reversed(self._days), None)
                self._days[date] = 0 if last is None else self._days[last] + _days_apart(last, date)
        return dates.replace_strict(self._days, return_dtype=pl.Int64).to_numpy()


def _days_apart(earlier: str, later: str) -> int:
    """Whichever order of day and month makes them consecutive; else the only one that fits."""
    spans = set()
    for order in _DATE_ORDERS:
        with suppress(ValueError):
            first, second = (
                datetime.strptime(re.sub("[-/.]", " ", date), order) for date in (earlier, later)
            )
            spans.add((second - first).days)
    if 1 in spans or len(spans) == 1:
        return 1 if 1 in spans else spans.pop()
    raise MotebenchError(
        f"the days from {earlier!r} to {later!r} cannot be counted; write dates as 2026-12-31, "
        "or give --step"
    )
