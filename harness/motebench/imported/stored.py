"""Reads the HDF5 captures that a run stores."""

import hashlib
import math
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np

from motebench.errors import MotebenchError, unknown
from motebench.imported.record import Chunk, Options, Record

CHUNK_SAMPLES = 1 << 18
MAX_EXPANSION = 2000  # deflate reaches 1032 to 1


def open_stored(path: Path, options: Options) -> Record:
    if options.unit or options.time or options.time_unit or options.step_s:
        raise MotebenchError("a stored capture states its own units and time base")
    _check_sum_in_name(path)
    with _opened(path) as file:
        groups = tuple(name for name in ("task", "idle") if name in file)
        if not groups:
            raise MotebenchError("it is HDF5, but no motebench capture: it has no group 'task'")
        name = "task" if options.channel in (None, "current") else str(options.channel)
        if name not in groups:
            raise MotebenchError(unknown("channel", name, groups))
        record = _record(path, file, name, options.threshold_a is None)
        if options.marker not in (None, record.marker):
            raise MotebenchError(f"its group {name!r} has no marker {options.marker!r}")
        has_idle = name == "task" and "idle" in groups
        idle = _record(path, file, "idle", with_marker=False) if has_idle else None
        return replace(record, channels=groups, idle=idle)


def _check_sum_in_name(path: Path) -> None:
    """A run ends each capture's name with the start of its SHA-256."""
    if named := re.fullmatch(r"[0-9]+-([0-9a-f]{12})", path.stem):
        with path.open("rb") as file:
            if not hashlib.file_digest(file, "sha256").hexdigest().startswith(named[1]):
                raise MotebenchError("the capture is damaged: it does not match its checksum")


@contextmanager
def _opened(path: Path) -> Iterator[h5py.File]:
    try:
        with h5py.File(path, "r") as file:
            yield file
    # h5py maps the library's many failures onto all of these.
    except (OSError, KeyError, RuntimeError, TypeError, ValueError, OverflowError) as error:
        raise MotebenchError(f"the capture is damaged or incomplete: {error}") from None


def _record(path: Path, file: h5py.File, name: str, with_marker: bool) -> Record:
    group = file[name]
    marked = with_marker and "marker" in group
    for data in [group["current"], *([group["marker"]] if marked else [])]:
        if not isinstance(data, h5py.Dataset) or data.ndim != 1 or data.dtype.kind not in "fiub":
            raise ValueError(f"{data.name} is not a list of numbers")
        if data.nbytes > MAX_EXPANSION * path.stat().st_size:
            raise ValueError(f"{data.name} claims {len(data):,} samples, more than the file holds")
        if len(data) != len(group["current"]):
            raise ValueError("its marker and its current differ in length")
    step_s, zero_a = _number(group, "step_s"), _number(file, "zero_a")
    if step_s <= 0:
        raise ValueError("step_s is not positive")
    return Record(
        channel=name,
        unit="A",
        channels=(name,),
        chunks=lambda: _chunks(path, name, marked, zero_a),
        marker="marker" if marked else None,
        marker_level=0,
        step_s=step_s,
        start_s=_number(group, "start_s"),
        supply_v=_number(file, "supply_v"),
        burden_ohm=_number(file, "burden_ohm"),
    )


def _number(owner: h5py.Group, attribute: str) -> float:
    if not math.isfinite(value := float(owner.attrs[attribute])):
        raise ValueError(f"{attribute} is {value}")
    return value


def _chunks(path: Path, name: str, marked: bool, zero_a: float) -> Iterator[Chunk]:
    """Each is read while the one before it is analysed."""
    with _opened(path) as file, ThreadPoolExecutor(1) as reader:
        current = file[name]["current"]
        marker = file[name]["marker"] if marked else None

        def read(first: int) -> Chunk:
            part = np.s_[first : first + CHUNK_SAMPLES]
            with np.errstate(invalid="ignore", over="ignore"):
                values = np.subtract(current[part], zero_a, dtype=np.float64)
            return Chunk(values, None if marker is None else marker[part])

        coming = reader.submit(read, 0)
        for first in range(0, len(current), CHUNK_SAMPLES):
            chunk, coming = coming.result(), reader.submit(read, first + CHUNK_SAMPLES)
            yield chunk
