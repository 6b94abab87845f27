"""Kinds of value in a testbed file, read as people type them."""

import shlex
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ValidationInfo

from motebench.settings_file import beside_file


def _address(value: Any) -> Any:
    """A LabJack's serial number may be typed without quotes."""
    if type(value) is int:
        return str(value)
    return value.strip() if isinstance(value, str) else value


def _split(value: Any) -> Any:
    return shlex.split(value) if isinstance(value, str) else value


def _program_beside_file(words: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
    if not words or "/" not in words[0]:
        return words
    return str(beside_file(Path(words[0]), info)), *words[1:]


Address = Annotated[str, BeforeValidator(_address)]
Words = Annotated[tuple[str, ...], BeforeValidator(_split)]  # a list, or one line; no shell runs
Command = Annotated[Words, AfterValidator(_program_beside_file)]
