"""Reads a board file and lays a user's changes over it."""

import copy
import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from motebench.errors import MotebenchError, unknown
from motebench.user_files import read_toml

FOLDER = Path(__file__).parent

# What a value may be, by the ending of its key. Anything else lies between 0 and 1e9.
RANGES = {
    "clock_hz": (1e3, 1e8),
    "_hz": (1, 1e10),
    "_baud": (50, 1e7),
    "_dbm": (-200, 40),
    "_db": (-200, 200),
    "_c": (-273, 200),
    "_v": (0.01, 100),
    "_ma": (0, 1e4),
    "_us": (0, 1e7),
    "_ms": (0, 1e5),
    "_s": (0, 1e4),
}

Table = dict[str, Any]


@dataclass(frozen=True)
class Board:
    name: str
    cpu: str
    clock_hz: int
    uart_baud: int
    trigger_pin: str
    marker_pin: str
    supply_v: float
    min_supply_v: float
    max_supply_v: float
    peak_current_a: float
    _table: Table = field(repr=False, hash=False)

    def as_dict(self) -> Table:
        """The whole board file, with any override applied."""
        return copy.deepcopy(self._table)

    def parameters(self) -> dict[str, list[float]]:
        """Every number and list under its dotted name, with the rows of a table joined."""
        return dict(_parameters(self._table, ""))

    def pin_number(self, pin: str) -> int:
        """8 × port + bit, for a name like PD0 or P2.7."""
        ports, form = (
            ("ABCDEFG", "P{}{}") if self.cpu.startswith("atmega") else ("123456", "P{}.{}")
        )
        names = [form.format(port, bit) for port in ports for bit in range(8)]
        if pin.upper() not in names:
            raise MotebenchError(f"{self.name} has no pin {pin!r}, only {names[0]} to {names[-1]}")
        return names.index(pin.upper())


def board_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def load_board(name: str, override: Path | None = None) -> Board:
    """`override` is a TOML file with those keys of the board file that are to change."""
    table = copy.deepcopy(_bundled(name))
    if override is None:
        return _board(table)
    changes = read_toml(override)
    try:
        _merge(table, changes, "")
        return _board(table)
    except MotebenchError as error:
        raise MotebenchError(f"{override}: {error}") from None


@functools.cache
def _bundled(name: str) -> Table:
    if name not in board_names():
        raise MotebenchError(unknown("board", name, board_names()))
    return read_toml(FOLDER / f"{name}.toml")


def _board(table: Table) -> Board:
    keys = [key for key in Board.__annotations__ if key != "_table"]
    board = Board(**{key: table[key] for key in keys}, _table=table)
    if board.pin_number(board.trigger_pin) == board.pin_number(board.marker_pin):
        raise MotebenchError("trigger_pin and marker_pin must differ")
    if not board.min_supply_v <= board.supply_v <= board.max_supply_v:
        raise MotebenchError("supply_v must lie between min_supply_v and max_supply_v")
    return board


def _merge(table: Table, changes: Table, prefix: str) -> None:
    for key, value in changes.items():
        name = prefix + key
        if key not in table:
            raise MotebenchError(unknown("key", name, [prefix + known for known in table]))
        if isinstance(table[key], dict):
            if not isinstance(value, dict):
                raise MotebenchError(f"{name} must be a table")
            _merge(table[key], value, f"{name}.")
            continue
        if name in ("name", "cpu") and value != table[key]:
            raise MotebenchError(f"{name} cannot be changed")
        _check(name, value, table[key])
        table[key] = value


def _check(name: str, value: object, original: object) -> None:
    if isinstance(original, list):
        _check_list(name, value, original)
    elif isinstance(original, str | bool):
        if type(value) is not type(original):
            raise MotebenchError(f"{name} must be like {original!r}, not {value!r}")
    else:
        low, high = next((r for end, r in RANGES.items() if name.endswith(end)), (0, 1e9))
        if not (_is_number(value) and low <= value <= high):  # type: ignore[operator]
            raise MotebenchError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")


def _check_list(name: str, value: object, original: list[Any]) -> None:
    def is_row(row: object, width: int) -> bool:
        return isinstance(row, list) and len(row) == width and all(map(_is_number, row))

    if not isinstance(original[0], list):
        if not is_row(value, len(original)):
            raise MotebenchError(f"{name} must be a list of {len(original)} numbers")
        return
    width = len(original[0])
    if not (isinstance(value, list) and value and all(is_row(row, width) for row in value)):
        raise MotebenchError(f"{name} must be a list of rows of {width} numbers")
    keys = [row[0] for row in value]
    if keys != sorted(set(keys)):
        raise MotebenchError(f"the first column of {name} must ascend")
    if name.endswith("transmit") and not all(0 <= row[-1] <= RANGES["_ma"][1] for row in value):
        raise MotebenchError(f"the last column of {name} must be currents, from 0 to 10000 mA")


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < math.inf


def _parameters(table: Table, prefix: str) -> Iterator[tuple[str, list[float]]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _parameters(value, f"{prefix}{key}.")
        elif numbers := _numbers(value):
            yield prefix + key, numbers


def _numbers(value: object) -> list[float]:
    if isinstance(value, list):
        return [number for item in value for number in _numbers(item)]
    return [float(value)] if isinstance(value, int | float) else []
