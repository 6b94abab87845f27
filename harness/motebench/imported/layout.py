"""What a table's columns mean: names, units and the time axis, as each vendor writes them."""

import math
import re
from dataclasses import dataclass, replace

from motebench.errors import MotebenchError, unknown
from motebench.imported.record import Options
from motebench.imported.table import Row, Table, is_clock, is_number, settings_beside_samples
from motebench.imported.units import SECOND, Unit, parse_unit, split_label

_NAMED_IN_SECONDS = {"x_value", "x-axis", "relative time"}
_TIME_NAMES = _NAMED_IN_SECONDS | {
    *("t", "x", "time", "timestamp", "time stamp", "elapsed", "elapsed time"),
    *("zeit", "temps", "tiempo", "tempo", "tijd", "tid", "czas", "время", "时间", "時間"),
}
_NOT_SIGNALS = {
    "index",
    "sample",
    "reading #",
    "range digits",
    "disp digits",
    "fractional",
    "start",
    "increment",
}
_DAMAGED_SAMPLE = r"\d[.,\uff0e]\d|^#\S+[!?]$"
_TDS_COLUMNS_PER_CHANNEL = 6


@dataclass(frozen=True)
class Column:
    index: int
    name: str
    unit: Unit | None = None

    @property
    def key(self) -> str:
        """The name without its unit or letter case."""
        return split_label(self.name)[0].casefold()


@dataclass(frozen=True)
class TimeColumn:
    column: Column
    factor: float
    offset_s: float = 0.0


@dataclass(frozen=True)
class ClockColumns:
    clock: Column
    date: Column | None
    fraction: Column | None


@dataclass(frozen=True)
class EvenStep:
    step_s: float
    start_s: float = 0.0


Axis = TimeColumn | ClockColumns | EvenStep


@dataclass(frozen=True)
class Layout:
    width: int
    axis: Axis
    channel: Column
    marker: Column | None
    channels: tuple[Column, ...]
    unit_column: Column | None  # Keithley meters name the unit in every row


def find_layout(table: Table, options: Options) -> Layout:
    beside = settings_beside_samples(table.rows[0])
    columns = _tds_columns(table) if beside else _columns(table)
    unit_column = _keyed(columns, "unit", "units") if _keyed(columns, "reading") else None
    if unit_column:
        unit = _any_unit(table.rows[0][unit_column.index])
        columns = [replace(c, unit=unit) if c.key == "reading" else c for c in columns]
    timers = [_named(columns, options.time)] if options.time else _timers(table, columns)
    signals = [column for column in columns if column not in timers and _is_signal(table, column)]
    if unit_column:
        signals = [column for column in signals if column.key == "reading"]
    others = [column for column in columns if column not in timers]
    marker = _named(others, options.marker) if options.marker else None
    if options.channel:
        channel = _named(others, options.channel)
    else:
        channel = _default_channel([column for column in signals if column != marker], options)
    axis = _axis(table, columns, timers, channel, options)
    if options.unit:
        channel = replace(channel, unit=_given_unit("--unit", options.unit, "A", "V"))
    width = len(table.rows[0]) - 1 if beside else columns[-1].index + 1
    return Layout(width, axis, channel, marker, tuple(signals), unit_column)


def _is_signal(table: Table, column: Column) -> bool:
    holds_numbers = any(map(is_number, table.cells(column.index))) or column.index in table.filled
    return (holds_numbers or column.unit is not None) and column.key not in _NOT_SIGNALS


def _tds_columns(table: Table) -> list[Column]:
    columns = []
    for left in range(0, len(table.rows[0]) - 5, _TDS_COLUMNS_PER_CHANNEL):
        settings = {row[left].casefold(): row[left + 1] for row in table.rows}
        name = settings.get("source") or str(left + 5)
        columns.append(Column(left + 3, "Time", _any_unit(settings.get("horizontal units", "s"))))
        columns.append(Column(left + 4, name, _any_unit(settings.get("vertical units", ""))))
    return columns


def _columns(table: Table) -> list[Column]:
    names, units = _headings(table)
    width = max(index for index, name in enumerate(names) if name) + 1
    if table.filled[-1] >= width:
        raise MotebenchError(
            f"line {table.skipped_lines + 1} has more values than the header has names; decimal "
            "commas need another separator (for a single column, give --separator semicolon)"
        )
    columns = []
    for index, name in enumerate(names[:width]):
        unit = _any_unit(units[index]) or split_label(name)[1] or _stated_unit(table, index, name)
        columns.append(Column(index, name or str(index + 1), unit))
    return columns


def _headings(table: Table) -> tuple[Row, Row]:
    """The row of names, and the row of units below it."""
    blank = [""] * len(table.rows[0])
    if not table.header:
        width = max(i for row in table.rows for i, cell in enumerate(row) if cell) + 1
        return [str(index + 1) for index in range(width)], blank
    last = table.header[-1]
    cells = [last[index] for index in table.filled]
    timed = any(split_label(cell)[0].casefold() in _TIME_NAMES for cell in last)
    if not timed and any(is_number(cell) or re.search(_DAMAGED_SAMPLE, cell) for cell in cells):
        raise MotebenchError(
            f"the row above line {table.skipped_lines + 1} is neither names nor samples: "
            f"{table.separator.join(last).rstrip(table.separator)[:80]!r}"
        )
    if timed or not any(parse_unit(cell) or cell.startswith(("(", "[")) for cell in cells):
        return last, blank
    above = table.header[-2] if len(table.header) > 1 else blank
    return (above if all(above[index] for index in table.filled) else last), last


def _any_unit(text: str) -> Unit | None:
    """A unit that we cannot convert keeps its name, and never passes for volts or amperes."""
    text = text.strip("()[] ")
    if text.casefold() in ("", "value", "-") or re.fullmatch(r"(?i)ch\d", text):
        return None
    return parse_unit(text) or Unit(text)


def _stated_unit(table: Table, index: int, name: str) -> Unit | None:
    """Tektronix and LabVIEW give a unit above each column, Siglent a list like `CH1:V`."""
    if name.casefold() in _TIME_NAMES:
        return None
    row = table.setting("vertical units", "y_unit_label")
    listed = dict(re.findall(r"(\w+):\s*(\w+)", " ".join(row)))
    if listed:
        return _any_unit(listed.get(name, ""))
    return _any_unit(row[index]) if index else None


def _keyed(columns: list[Column], *keys: str) -> Column | None:
    return next((column for column in columns if column.key in keys), None)


def _named(columns: list[Column], given: str) -> Column:
    """A column by its heading, by that less its unit or the word Channel, or by its place."""
    wanted = given.strip().casefold()
    for found in (
        [c for c in columns if c.name.casefold() == wanted],
        [c for c in columns if c.key in (wanted, f"channel {wanted}", f"ch{wanted}")],
        [c for c in columns if wanted in (str(c.index + 1), f"#{c.index + 1}")],
    ):
        if len(found) > 1:
            places = " or ".join(f"'#{column.index + 1}'" for column in found)
            raise MotebenchError(f"several columns are called {given!r}; give {places} instead")
        if found:
            return found[0]
    raise MotebenchError(unknown("column", given, [column.name for column in columns]))


def _default_channel(signals: list[Column], options: Options) -> Column:
    if not signals:
        raise MotebenchError("it has no column of samples besides the time and the marker")
    wanted = "V" if options.shunt_ohm else "A"
    fitting = [column for column in signals if column.unit and column.unit.symbol == wanted]
    if len(fitting) == 1:
        return fitting[0]
    if len(signals) > 1 and (options.marker or options.supply_v or options.threshold_a is not None):
        names = ", ".join(column.name for column in signals)
        raise MotebenchError(f"the current may be in any of {names}; give --channel")
    return min(signals, key=lambda column: (column.unit is None, column.key))


def _timers(table: Table, columns: list[Column]) -> list[Column]:
    return [
        column
        for column in columns
        if (column.key in _TIME_NAMES and not (column.unit and column.unit.symbol in ("A", "V")))
        or (column.unit and column.unit.symbol == "s" and column.key not in _NOT_SIGNALS)
        or is_clock(table.rows[0][column.index])
    ]


def _axis(
    table: Table, columns: list[Column], timers: list[Column], channel: Column, options: Options
) -> Axis:
    if options.step_s is not None:
        return EvenStep(options.step_s)
    timers = [column for column in timers if table.cells(column.index)]
    numeric = [column for column in timers if not is_clock(table.cells(column.index)[0])]
    if numeric:
        # Some files repeat the time column before every channel.
        before = [c for c in numeric if c.key == numeric[0].key and c.index < channel.index]
        return _time_column(table, columns, before[-1] if before else numeric[0], options)
    if timers:
        date = _keyed(columns, "date", "datum")
        return ClockColumns(timers[0], date, _keyed(columns, "fractional"))
    if step := table.setting("delta_x")[channel.index] or table.setting("sample interval")[1]:
        return EvenStep(_step(step), _header_number(table.setting("x0")[channel.index] or "0"))
    raise MotebenchError(
        "no time column was found; name it with --time, or give --step for evenly spaced samples"
    )


def _time_column(table: Table, columns: list[Column], time: Column, options: Options) -> TimeColumn:
    if options.time_unit:
        return TimeColumn(time, _given_unit("--time-unit", options.time_unit, "s").factor)
    start, increment = _keyed(columns, "start"), _keyed(columns, "increment")
    if start and increment and time.unit and time.unit.symbol.casefold() == "sequence":  # Rigol
        below = table.header[-1]
        return TimeColumn(time, _step(below[increment.index]), _header_number(below[start.index]))
    unit = time.unit or (SECOND if _counts_seconds(table, time) else None)
    if unit is None or unit.symbol != "s":
        fault = f"is in {unit.symbol!r}, which is no unit of time" if unit else "names no unit"
        raise MotebenchError(f"column {time.name!r} {fault}; give --time-unit s, ms, us or ns")
    return TimeColumn(time, unit.factor)


def _counts_seconds(table: Table, time: Column) -> bool:
    return (
        time.key in _NAMED_IN_SECONDS
        or parse_unit(table.setting("horizontal units")[1]) == SECOND
        or any(row[0].casefold().startswith("lecroy") for row in table.header)
    )


def _given_unit(option: str, text: str, *symbols: str) -> Unit:
    unit = parse_unit(text)
    if unit is None or unit.symbol not in symbols:
        choices = ", ".join(prefix + symbol for symbol in symbols for prefix in ("", "m", "u"))
        raise MotebenchError(f"{option} takes a unit such as {choices}, not {text!r}")
    return unit


def _header_number(cell: str) -> float:
    if not is_number(cell) or not math.isfinite(value := float(cell.replace(",", "."))):
        raise MotebenchError(f"the header's time base {cell!r} is not a number; give --step")
    return value


def _step(cell: str) -> float:
    if (step_s := _header_number(cell)) <= 0:
        raise MotebenchError(f"the header's step {cell!r} is not positive; give --step")
    return step_s
