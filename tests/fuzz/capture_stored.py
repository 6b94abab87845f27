"""Stored captures. The input is the HDF5 file."""

import h5py

from fuzz.captures import SCRATCH, survives
from motebench.imported.record import Options
from support.captures import AMPERES, MARKER, write_stored


def seeds():
    files = [write_stored(SCRATCH, marker=marker).read_bytes() for marker in (MARKER, None)]
    with h5py.File(SCRATCH, "r+") as file:  # a run compresses its samples
        del file["task/current"]
        file["task"].create_dataset("current", data=AMPERES, dtype="f4", compression=1)
    return [*files, SCRATCH.read_bytes()]


def check(data):
    SCRATCH.write_bytes(data)
    return survives(SCRATCH, Options())
