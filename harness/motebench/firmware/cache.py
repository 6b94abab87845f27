"""A store of build products, each valid while the files that it was made from keep their content.

Products are named by their content and entries are replaced atomically, so processes can share it.
"""

import fcntl
import hashlib
import json
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from motebench.paths import cache_folder

TIMESTAMP_GRAIN_NS = 50_000_000


@dataclass(frozen=True)
class Product:
    path: Path
    inputs: Mapping[str, str]  # the digest of each file and folder
    facts: Mapping[str, Any] = field(default_factory=dict)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """Of a file's content or a folder's names; empty for what is missing."""
    try:
        status = path.stat()
    except OSError:
        return ""
    if time.time_ns() - status.st_ctime_ns < TIMESTAMP_GRAIN_NS:  # may change again unnoticed
        return _read_digest.__wrapped__(path, 0, 0)
    return _read_digest(path, status.st_ctime_ns, status.st_size)


@cache
def _read_digest(path: Path, _changed_ns: int, _size: int) -> str:
    if path.is_dir():
        return digest(sorted(entry.name for entry in source_files(path)))
    return hashlib.sha256(path.read_bytes()).hexdigest()


def source_files(folder: Path) -> list[Path]:
    """What a compiler may find by searching the folder."""
    return sorted(entry for entry in folder.iterdir() if entry.suffix in (".h", ".nc"))


def digests(paths: Iterable[Path]) -> dict[str, str]:
    return {str(path): file_digest(path) for path in paths}


@contextmanager
def locked(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as stream:
        fcntl.flock(stream, fcntl.LOCK_EX)
        yield


def cached(key: str, make: Callable[[Path], Product], reuse: bool = True) -> Product:
    """`make` is given a scratch folder. One process makes a product while the others wait."""
    store = cache_folder() / "firmware"
    entry = store / "entries" / f"{key}.json"
    if reuse and (product := _load(entry)):
        return product
    with locked(store / "locks" / key):
        if reuse and (product := _load(entry)):
            return product
        with tempfile.TemporaryDirectory(dir=store) as scratch:
            made = make(Path(scratch))
            kept = store / "products" / f"{file_digest(made.path)}{made.path.suffix}"
            record = Path(scratch) / "entry.json"
            record.write_text(json.dumps([kept.name, made.inputs, made.facts]))
            for source, destination in ((made.path, kept), (record, entry)):
                destination.parent.mkdir(exist_ok=True)
                source.replace(destination)
        return Product(kept, made.inputs, made.facts)


def _load(entry: Path) -> Product | None:
    try:
        name, inputs, facts = json.loads(entry.read_bytes())
    except (OSError, ValueError):
        return None
    path = entry.parent.parent / "products" / name
    fresh = all(file_digest(Path(source)) == known for source, known in inputs.items())
    return Product(path, inputs, facts) if fresh and path.exists() else None
