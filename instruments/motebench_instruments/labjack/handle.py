"""One open LabJack, and the meaning of the LJM library's errors."""

import contextlib
import io
from collections import Counter
from typing import Any

from motebench_instruments.errors import BadRecord, InstrumentError, LinkLost
from motebench_instruments.labjack.datasheet import Device

NOT_STREAMING = (1303, 2620)
TOO_FAST = (2608, 2942)
_LINK_ERRORS = (1224, 1225, 1239, 1263)
_STREAM_ERRORS = (*NOT_STREAMING, *TOO_FAST, 1301, 1309, 1320, 2605, 2943, 2945)
_ADVICE = {
    1227: "check its cable and its serial number",
    1230: "close the other program that has it open, such as Kipling",
    1314: "check its cable",
}

# LJM gives the same handle to everyone in a process who opens one device.
_users: Counter[tuple[int, int]] = Counter()


def load_wrapper() -> Any:
    # Without its native library the wrapper prints a line, imports, and fails on the first call.
    with contextlib.redirect_stdout(io.StringIO()):
        from labjack import ljm
    if ljm.ljm._staticLib is None:
        raise InstrumentError(
            "LabJack's LJM library (libLabJackM) is not installed. The Python package labjack-ljm "
            "only wraps it: run the LJM software installer from labjack.com"
        )
    return ljm


def error_code(error: InstrumentError) -> int | None:
    return getattr(error.__cause__, "errorCode", None)


class Handle:
    def __init__(self, ljm: Any, device: Device, address: str, link: str) -> None:
        if not (address.isascii() and address.isprintable() and address):
            raise InstrumentError(
                f"the {device.name}'s address must be its serial number, its IP address or ANY"
            )
        self._ljm = ljm or load_wrapper()
        self._device = device
        self._where = (device.name, link.upper(), address)
        self._handle: int | None = None
        product_id, _, serial_number, *_ = self.call("getHandleInfo")
        self.identity = f"LabJack,T{product_id},{serial_number}"
        if getattr(self._ljm, "is_virtual", False):
            self.identity += ",VIRTUAL"
        if product_id != device.product_id:
            self.close()
            raise InstrumentError(f"the LabJack {address} is a T{product_id}, not a {device.name}")

    def call(self, function: str, *arguments: Any) -> Any:
        """Call the wrapper's function on this device, reopening it if the link was lost."""
        try:
            if self._handle is None:
                self._handle = self._ljm.openS(*self._where)
                _users[id(self._ljm), self._handle] += 1
            return getattr(self._ljm, function)(self._handle, *arguments)
        except self._ljm.LJMError as error:
            code, message = error.errorCode, f"the LabJack {self._device.name} failed: {error}"
            if code in _LINK_ERRORS:
                self.close()
                raise LinkLost(message) from error
            if code in _STREAM_ERRORS:
                raise BadRecord(message) from error
            advice = f"; {_ADVICE[code]}" if code in _ADVICE else ""
            raise InstrumentError(message + advice) from error

    def set(self, registers: dict[str, float]) -> None:
        for name, value in registers.items():
            self.call("eWriteName", name, value)
        if changed := self.changed(registers):
            raise InstrumentError(f"the LabJack {self._device.name} did not keep {changed}")

    def changed(self, registers: dict[str, float]) -> str:
        """The names of those that differ. Registers hold 32-bit floats."""
        held = self.call("eReadNames", len(registers), list(registers))
        return ", ".join(
            name
            for (name, value), now in zip(registers.items(), held, strict=True)
            if not abs(now - value) <= 1e-6 * value
        )

    def close(self) -> None:
        handle, self._handle = self._handle, None
        if handle is None:
            return
        _users[id(self._ljm), handle] -= 1
        if not _users[id(self._ljm), handle]:
            del _users[id(self._ljm), handle]
            with contextlib.suppress(self._ljm.LJMError):
                self._ljm.close(handle)
