"""Files of known answers, and what a task family needs to check one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from motebench.errors import MotebenchError, WrongOutput
from motebench.tasks.model import Call, Code, Fields
from motebench.user_files import read_json

MAX_FILE_BYTES = 16_000_000


class Skipped(Exception):
    """This vector cannot be run here. The message says why."""


class BadVector(MotebenchError):
    """A field is missing, or cannot be what it should."""


@dataclass(frozen=True)
class Vector:
    fields: Mapping[str, object]

    def text(self, name: str) -> str:
        value = self._get(name)
        if not isinstance(value, str):
            raise BadVector(f"{name!r} should be text in quotes, not {value!r}")
        return value

    def hex(self, name: str, default: bytes | None = None) -> bytes:
        """Takes either case, spaces or colons between bytes, and a leading 0x."""
        if name not in self.fields and default is not None:
            return default
        text = self.text(name)
        try:
            return bytes.fromhex(text.strip().lower().removeprefix("0x").replace(":", " "))
        except ValueError:
            raise BadVector(f"{name!r} is not whole bytes in hexadecimal: {text[:40]!r}") from None

    def number(self, name: str, default: int | None = None) -> int:
        if name not in self.fields and default is not None:
            return default
        value = self._get(name)
        if not isinstance(value, int) or isinstance(value, bool):
            raise BadVector(f"{name!r} should be a whole number, not {value!r}")
        return value

    def _get(self, name: str) -> object:
        if name not in self.fields:
            raise BadVector(f"{name!r} is missing (it has: {', '.join(self.fields) or 'nothing'})")
        return self.fields[name]


Execute = Callable[[Code, Call], Fields]
VectorCheck = Callable[[Vector, str, Execute], None]  # the second argument is the variant


@dataclass(frozen=True)
class VectorFile:
    path: Path
    algorithm: str
    vectors: tuple[Vector, ...]


def expect(what: str, got: bytes, wanted: bytes) -> None:
    if got != wanted:
        raise WrongOutput(f"{what} is {got.hex() or 'empty'}, not {wanted.hex() or 'empty'}")


def read_vectors(path: Path) -> VectorFile:
    content = read_json(path, MAX_FILE_BYTES)
    if not isinstance(content, dict) or not isinstance(content.get("algorithm"), str):
        raise MotebenchError(f'{path}: needs an "algorithm" name and a list of "vectors"')
    vectors = content.get("vectors")
    if not (isinstance(vectors, list) and vectors and all(isinstance(v, dict) for v in vectors)):
        raise MotebenchError(f'{path}: "vectors" should be a list of one or more objects')
    return VectorFile(path, content["algorithm"], tuple(map(Vector, vectors)))
