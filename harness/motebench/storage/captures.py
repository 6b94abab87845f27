"""Raw captures in HDF5. A file's name holds its checksum, so damage is seen before it is read."""

import hashlib
import io
import json
from dataclasses import asdict
from pathlib import Path

import h5py
import numpy as np
from pydantic import TypeAdapter

from motebench.analysis.capture import Capture, Conditions, Reading
from motebench.analysis.measurement import zero_offset
from motebench.errors import MotebenchError
from motebench.storage.files import MAX_FILE_BYTES, write_atomically
from motebench.user_files import read_limited
from motebench_instruments.interfaces import Record, Settings

_TIMING = ("step_s", "aperture_s", "start_s", "marker_delay_s")
_CONDITIONS = TypeAdapter(Conditions)
_SETTINGS = TypeAdapter(dict[str, Settings])


class DamagedCapture(MotebenchError):
    pass


def encode_capture(capture: Capture) -> bytes:
    buffer = io.BytesIO()
    with h5py.File(buffer, "w") as file:
        for name, reading in capture.readings.items():
            group, record = file.create_group(name), reading.record
            group.create_dataset("current", data=record.current_a, compression=1)
            if record.marker is not None:
                group.create_dataset("marker", data=record.marker.view(np.uint8), compression=1)
            group.attrs.update({key: getattr(record, key) for key in _TIMING})
        settings = {name: asdict(reading.settings) for name, reading in capture.readings.items()}
        file.attrs.update(
            supply_v=capture.conditions.supply.volts,
            burden_ohm=capture.readings["task"].settings.burden_ohm,
            zero_a=zero_offset(capture),
            meta=json.dumps({"conditions": asdict(capture.conditions), "settings": settings}),
        )
    return buffer.getvalue()


def store_checked(folder: Path, index: int, data: bytes, suffix: str = ".h5") -> Path:
    path = folder / f"{index:04d}-{_checksum(data)}{suffix}"
    write_atomically(path, data)
    return path


def stored_files(folder: Path, suffix: str = ".h5") -> dict[int, Path]:
    """The captures of one point, by index."""
    paths = sorted(folder.glob(f"[0-9]*-*{suffix}"))
    return {int(index): path for path in paths if (index := path.name.split("-")[0]).isdigit()}


def read_checked(path: Path) -> bytes:
    data = read_limited(path, MAX_FILE_BYTES)
    if path.stem.split("-")[-1] != _checksum(data):
        raise DamagedCapture(f"{path} is damaged: it does not match its checksum")
    return data


def read_capture(path: Path) -> Capture:
    with h5py.File(io.BytesIO(read_checked(path))) as file:
        meta = json.loads(file.attrs["meta"])
        readings = {
            name: Reading(_record(file[name]), settings)
            for name, settings in _SETTINGS.validate_python(meta["settings"]).items()
        }
    return Capture(readings, _CONDITIONS.validate_python(meta["conditions"]))


def _record(group: h5py.Group) -> Record:
    marker = group["marker"][:].astype(bool) if "marker" in group else None
    return Record(group["current"][:], marker, **{k: float(group.attrs[k]) for k in _TIMING})


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
