"""Checks a connection's options, so that a driver sees only numbers and words of its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from motebench_instruments.errors import InstrumentError
from motebench_instruments.interfaces import Connection


@dataclass(frozen=True)
class OneOf:
    default: Any
    choices: tuple[Any, ...]

    def read(self, given: object) -> Any:
        for choice in self.choices:
            same_word = str(given).lower() == str(choice).lower()
            same_number = given == choice and isinstance(given, bool) == isinstance(choice, bool)
            if same_word or same_number:
                return choice
        raise ValueError(f"one of {', '.join(map(str, self.choices))}")


@dataclass(frozen=True)
class Between:
    default: float
    low: float
    high: float

    def read(self, given: object) -> float:
        is_number = isinstance(given, int | float) and not isinstance(given, bool)
        if is_number and isinstance(given, int | float) and self.low <= given <= self.high:
            return float(given)
        raise ValueError(f"a number from {self.low:g} to {self.high:g}")


Option = OneOf | Between


def read_options(connection: Connection, valid: Mapping[str, Option]) -> dict[str, Any]:
    options = {name: option.default for name, option in valid.items()}
    for name, given in connection.options.items():
        if name not in valid:
            raise InstrumentError(
                f"the {connection.model} has no option {name!r}; "
                f"its options are {', '.join(sorted(valid))}"
            )
        try:
            options[name] = valid[name].read(given)
        except ValueError as expected:
            raise InstrumentError(
                f"the {connection.model}'s option {name} is {given!r}, but must be {expected}"
            ) from None
    return options
