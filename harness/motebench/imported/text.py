"""Reads one channel of a delimited text file, a block of lines at a time."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from motebench.analysis.windows import Samples
from motebench.errors import MotebenchError
from motebench.imported.cells import Cells, WallClock, read_clean
from motebench.imported.layout import (
    ClockColumns,
    Column,
    EvenStep,
    Layout,
    TimeColumn,
    find_layout,
)
from motebench.imported.record import Chunk, Options, Record
from motebench.imported.table import decimal_mark, find_table
from motebench.imported.units import parse_unit

BLOCK_BYTES = 4 << 20
MAX_LINE_BYTES = 1 << 16
HEAD_LINES = 500
_BLOCKS_AHEAD = 2

Numbers = dict[int, Samples]


def open_text(path: Path, options: Options) -> Record:
    lines = _head(path, options.encoding)
    table = find_table([line.lstrip("\ufeff").rstrip("\r\n") for line in lines], options.separator)
    layout = find_layout(table, options)
    marks = {c.index: decimal_mark(table, c.index, options.decimal) for c in _numeric(layout)}
    source = _Source(path, options.encoding, table.skipped_lines, lines[0].endswith("\r"))
    even = layout.axis if isinstance(layout.axis, EvenStep) else None
    return Record(
        channel=layout.channel.name,
        unit=layout.channel.unit.symbol if layout.channel.unit else None,
        channels=tuple(column.name for column in layout.channels),
        chunks=lambda: _Reader(layout, table.separator, marks, source).chunks(),
        marker=layout.marker.name if layout.marker else None,
        step_s=even.step_s if even else None,
        start_s=even.start_s if even else 0.0,
    )


def _head(path: Path, encoding: str) -> list[str]:
    try:
        with path.open(encoding=encoding, errors="replace", newline="") as file:
            lines = list(islice(iter(lambda: file.readline(MAX_LINE_BYTES), ""), HEAD_LINES))
    except (LookupError, UnicodeError) as error:
        raise MotebenchError(f"--encoding: {error}") from None
    if not lines:
        raise MotebenchError("it is empty")
    if "".join(lines[:5]).count("\0") > 2:
        raise MotebenchError(
            f"it is neither HDF5 nor {encoding} text; export it as CSV, or give --encoding utf-16"
        )
    for line in lines:
        _check_length(line)
    return lines


def _check_length(line: str | bytes) -> None:
    if len(line) >= MAX_LINE_BYTES:
        raise MotebenchError(f"a line is longer than the limit of {MAX_LINE_BYTES} characters")


def _numeric(layout: Layout) -> list[Column]:
    axis = layout.axis
    time = axis.column if isinstance(axis, TimeColumn) else None
    fraction = axis.fraction if isinstance(axis, ClockColumns) else None
    return [column for column in (time, fraction, layout.channel, layout.marker) if column]


@dataclass(frozen=True)
class _Source:
    path: Path
    encoding: str
    skipped_lines: int
    bare_carriage_returns: bool

    def blocks(self) -> Iterator[bytes]:
        """Whole lines of samples, in UTF-8."""
        return (
            self._recoded()
            if self.encoding != "utf-8" or self.bare_carriage_returns
            else self._raw()
        )

    def _raw(self) -> Iterator[bytes]:
        with self.path.open(encoding="latin-1", newline="") as header:
            start = sum(map(len, islice(header, self.skipped_lines)))
        with self.path.open("rb") as file:
            while True:
                # Finding the line's end first saves copying the block to extend it.
                file.seek(start + BLOCK_BYTES)
                _check_length(rest := file.readline(MAX_LINE_BYTES))
                file.seek(start)
                if not (block := file.read(BLOCK_BYTES + len(rest))):
                    return
                start += len(block)
                yield block.removeprefix(b"\xef\xbb\xbf")

    def _recoded(self) -> Iterator[bytes]:
        with self.path.open(encoding=self.encoding, errors="replace") as file:
            deque(islice(file, self.skipped_lines), maxlen=0)
            while block := file.read(BLOCK_BYTES):
                _check_length(rest := file.readline(MAX_LINE_BYTES))
                yield (block + rest).removeprefix("\ufeff").encode(errors="replace")


class _Reader:
    """One pass over the samples."""

    def __init__(
        self, layout: Layout, separator: str, marks: dict[int, str], source: _Source
    ) -> None:
        self._layout = layout
        self._separator = separator
        self._marks = marks
        self._source = source
        self._clock = WallClock(layout.axis) if isinstance(layout.axis, ClockColumns) else None
        self._line = source.skipped_lines + 1
        self._last_sample_line = source.skipped_lines
        self._last_time_s = -np.inf
        self._row_unit: str | None = None

    def chunks(self) -> Iterator[Chunk]:
        for block, numbers in self._parsed_ahead():
            if numbers is not None:
                count = len(numbers[self._layout.channel.index])
                yield self._chunk(numbers, range(self._line, self._line + count))
                self._line += count
                continue
            cells = Cells(block, self._separator, self._layout.width, self._line)
            if len(cells.lines):
                yield self._chunk(self._untidy(cells), cells.lines)
            self._line += cells.line_count

    def _parsed_ahead(self) -> Iterator[tuple[bytes, Numbers | None]]:
        """Polars parses the next blocks while the caller integrates this one."""
        with ThreadPoolExecutor(_BLOCKS_AHEAD) as pool:
            pending: deque[Future[tuple[bytes, Numbers | None]]] = deque()
            for block in self._source.blocks():
                pending.append(pool.submit(self._clean, block))
                if len(pending) > _BLOCKS_AHEAD:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()

    def _clean(self, block: bytes) -> tuple[bytes, Numbers | None]:
        if self._clock or self._layout.unit_column:
            return block, None
        return block, read_clean(block, self._separator, self._layout.width, self._marks)

    def _untidy(self, cells: Cells) -> Numbers:
        layout = self._layout
        numbers = {c.index: cells.numbers(c, self._marks[c.index]) for c in _numeric(layout)}
        if self._clock and isinstance(layout.axis, ClockColumns):
            numbers[layout.axis.clock.index] = self._clock.seconds(cells)
        if layout.unit_column:
            units = cells.text(layout.unit_column)
            first = self._row_unit = self._row_unit or units[0]
            alike = [
                u for u in units.unique() if (parse_unit(u) or u) == (parse_unit(first) or first)
            ]
            cells.refuse(~units.is_in(alike), layout.unit_column, f"differs from {first!r} above")
        return numbers

    def _chunk(self, numbers: Numbers, lines: range | Samples) -> Chunk:
        layout = self._layout
        times = self._times(numbers)
        if times is not None:
            self._check_order(times, lines)
        elif layout.width == 1:
            self._check_none_empty(lines)
        marker = _in_si(numbers, layout.marker) if layout.marker else None
        return Chunk(_in_si(numbers, layout.channel), marker, times)

    def _times(self, numbers: Numbers) -> Samples | None:
        match self._layout.axis:
            case TimeColumn(column, 1.0, 0.0):
                return numbers[column.index]
            case TimeColumn(column, factor, offset_s):
                return numbers[column.index] * factor + offset_s
            case ClockColumns(clock, _, fraction):
                return numbers[clock.index] + (numbers[fraction.index] if fraction else 0.0)
        return None

    def _check_none_empty(self, lines: range | Samples) -> None:
        """With one column and no timestamps, an empty line may be a lost sample or nothing."""
        expected = self._last_sample_line + 1
        if lines[-1] - expected >= len(lines):
            empty = next(due for due, line in enumerate(lines, expected) if line != due)
            raise MotebenchError(
                f"line {empty} is empty; write NaN there if a sample was lost, or else delete it"
            )
        self._last_sample_line = int(lines[-1])

    def _check_order(self, times: Samples, lines: range | Samples) -> None:
        if not (usable := np.abs(times) < 1e30).all():
            raise MotebenchError(f"line {lines[int(usable.argmin())]} has no usable time")
        falls = np.concatenate(([times[0] < self._last_time_s], times[1:] < times[:-1]))
        if falls.any():
            raise MotebenchError(
                f"time runs backwards at line {lines[int(falls.argmax())]}; "
                "save each segment or record in a file of its own"
            )
        self._last_time_s = times[-1]


def _in_si(numbers: Numbers, column: Column) -> Samples:
    values = numbers[column.index]
    if column.unit is None or column.unit.factor == 1:
        return values
    # SCPI's codes for an overload and for no reading must keep their size.
    return np.where(np.abs(values) < 9e37, values * column.unit.factor, values)
