"""Writes that a crash or a full disk cannot leave half done."""

import os
from pathlib import Path

from motebench.errors import MotebenchError

PARTIAL_SUFFIX = ".partial"
MAX_FILE_BYTES = 500_000_000  # of any one file in a run folder


def check_writable(folder: Path) -> None:
    """The folder may not exist yet."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if not nearest.is_dir():
        raise MotebenchError(f"cannot write to {folder}: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise MotebenchError(f"cannot write to {folder}: {nearest} is read-only")


def write_atomically(path: Path, data: bytes) -> None:
    """`path` holds either what it held before or all of `data`."""
    check_writable(path.parent)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}{PARTIAL_SUFFIX}")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
