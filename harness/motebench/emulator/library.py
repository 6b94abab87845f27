"""The C functions of emulator/core/api.c."""

import ctypes
import functools
import importlib.util
from ctypes import (
    POINTER,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_float,
    c_int,
    c_int64,
    c_size_t,
    c_uint,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any

from motebench.emulator.errors import EmulationError


class Buffer(ctypes.Structure):
    size: int
    _fields_ = (("data", c_void_p), ("size", c_size_t), ("capacity", c_size_t))

    def drain(self) -> bytes:
        size, self.size = self.size, 0
        return ctypes.string_at(self.data, size) if size else b""


class Failure(ctypes.Structure):
    _fields_ = (
        ("node", c_uint32),
        ("code_address", c_uint32),
        ("time_s", c_double),
        ("message", c_char * 160),
    )


HANDLE = c_void_p
BYTES = (c_char_p, c_size_t)

# The result, then the arguments.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "network_create": (HANDLE, c_uint64, c_double, c_double),
    "network_destroy": (None, HANDLE),
    "ticks_per_second": (c_int64,),
    "now": (c_int64, HANDLE),
    "failure": (POINTER(Failure), HANDLE),
    "run": (c_bool, HANDLE, c_int64, HANDLE),
    "burst_log": (POINTER(Buffer), HANDLE),
    "program_create": (HANDLE, HANDLE, c_char_p, *BYTES, *BYTES, c_uint32),
    "program_set": (None, HANDLE, c_char_p, *BYTES),
    "node_create": (HANDLE, HANDLE, HANDLE, c_char_p, c_int64, *BYTES),
    "link": (None, HANDLE, c_uint32, c_float),
    "set_power": (None, HANDLE, c_bool),
    "reset": (None, HANDLE),
    "drive": (None, HANDLE, c_uint, c_bool),
    "level": (c_bool, HANDLE, c_uint),
    "uart_write": (None, HANDLE, *BYTES),
    "uart_output": (POINTER(Buffer), HANDLE),
    "steps": (POINTER(Buffer), HANDLE),
    "edges": (POINTER(Buffer), HANDLE),
    "start_trace": (None, HANDLE, c_int),
    "read_memory": (c_bool, HANDLE, c_uint32, *BYTES),
    "cycles": (c_uint64, HANDLE),
    "active_cycles": (c_uint64, HANDLE),
    "ended": (c_bool, HANDLE),
    "radio_bytes_sent": (c_uint64, HANDLE),
    "radio_bytes_received": (c_uint64, HANDLE),
    "radiated_j": (c_double, HANDLE),
    "device_name": (c_char_p, HANDLE, c_uint),
    "device_coulombs": (c_double, HANDLE, c_uint),
}


@functools.cache
def library() -> ctypes.CDLL:
    spec = importlib.util.find_spec("motebench._emulator")
    if spec is None or spec.origin is None:
        raise EmulationError("the emulator has not been built; run `make emulator`")
    loaded = ctypes.CDLL(spec.origin)
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(loaded, f"mb_{name}")
        function.restype, function.argtypes = result, arguments
    return loaded
