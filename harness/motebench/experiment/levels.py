"""A factor's level, as typed in a file or on the command line."""

from typing import Annotated, Any

from pydantic import BeforeValidator, StrictInt

from motebench.settings_file import fold


def parse_level(value: Any) -> Any:
    """A level is a whole number or a name, however it was typed."""
    value = fold(value)
    if isinstance(value, str):
        digits = value.removeprefix("-").removeprefix("+")
        return int(value) if digits.isdecimal() and len(digits) < 19 else value
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, bool) or not isinstance(value, int):
        raise ValueError(f"a level is a whole number or a name, not {value!r}")
    return value


Level = Annotated[StrictInt | str, BeforeValidator(parse_level)]
