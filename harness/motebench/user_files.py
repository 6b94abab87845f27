"""Reads TOML and JSON files within limits of size and nesting. Every error names the file."""

import json
import re
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

from motebench.errors import MotebenchError

MAX_TOML_BYTES = 1_000_000
MAX_DEPTH = 32
# tomllib's time and memory grow with the square of the number of parts in a dotted key.
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(f"(?:{_KEY_PART}){{{MAX_DEPTH}}}")


def read_limited(path: Path, limit: int) -> bytes:
    """A pipe or a device states no size, so the read is bounded too."""
    try:
        with path.open("rb") as file:
            if path.stat().st_size <= limit and len(content := file.read(limit + 1)) <= limit:
                return content
    except OSError as error:
        raise MotebenchError(f"{path}: {error.strerror}") from None
    raise MotebenchError(f"{path}: larger than the limit of {limit:,} bytes")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        text = re.sub(r"\r\n?", "\n", read_limited(path, MAX_TOML_BYTES).decode("utf-8-sig"))
        if _DEEP_KEY.search(text):
            raise _too_deep(path)
        table = tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise MotebenchError(f"{path}: not UTF-8 text; save it as UTF-8 ({error})") from None
    except RecursionError:
        raise _too_deep(path) from None
    except ValueError as error:
        raise MotebenchError(f"{path}: not valid TOML: {_with_line(error, text)}") from None
    _check_depth(table, path)
    _check_values(table, f"{path}: ")
    return table


def read_json(path: Path, limit: int) -> Any:
    try:
        content = json.loads(read_limited(path, limit), object_pairs_hook=_without_repeats)
    except RecursionError:
        raise _too_deep(path) from None
    except json.JSONDecodeError as error:
        raise MotebenchError(f"{path}: not valid JSON: {_with_line(error, error.doc)}") from None
    except ValueError as error:
        raise MotebenchError(f"{path}: not valid JSON: {error}") from None
    _check_depth(content, path)
    return content


def _with_line(error: ValueError, text: str) -> str:
    """Quoted, so that a no-break space or another invisible character shows."""
    place = re.search(r"line (\d+),? column (\d+)[^']*$", str(error))
    if not (place and text):
        return str(error)
    line, start = text.split("\n")[int(place[1]) - 1], max(0, int(place[2]) - 60)
    return f"{error}: {line[start : start + 100]!r}"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key[:60]!r} is given twice")
    return table


def _check_depth(content: Any, path: Path) -> None:
    level = [content] if isinstance(content, dict | list) else []
    for _ in range(MAX_DEPTH):
        members = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in members for item in items if isinstance(item, dict | list)]
    if level:
        raise _too_deep(path)


def _check_values(value: Any, place: str) -> None:
    if isinstance(value, dict):
        for key, member in value.items():
            _check_values(member, f"{place}{key[:60]}.")
    elif isinstance(value, list):
        for member in value:
            _check_values(member, place)
    elif isinstance(value, int) and value.bit_length() > 64:
        raise MotebenchError(f"{place[:-1]}: a whole number has 64 bits at most")
    elif isinstance(value, str) and "\0" in value:
        raise MotebenchError(f"{place[:-1]}: text cannot hold a null character")


def _too_deep(path: Path) -> MotebenchError:
    return MotebenchError(f"{path}: nested too deeply; the limit is {MAX_DEPTH} levels")
