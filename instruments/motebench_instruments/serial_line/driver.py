"""RTS or DTR of a logic-level serial adapter, whose pin is low while the line is asserted."""

from typing import ClassVar

import serial

from motebench_instruments.clock import Clock
from motebench_instruments.errors import InstrumentError
from motebench_instruments.interfaces import Connection
from motebench_instruments.options import OneOf, Option, read_options

_PULSE_S = 2e-3


class SerialTrigger:
    """Linux asserts both lines when a port opens, so it is opened once and kept open."""

    valid_options: ClassVar[dict[str, Option]] = {
        "line": OneOf("rts", ("rts", "dtr")),
        "inverted": OneOf(False, (False, True)),
    }

    def __init__(self, connection: Connection, clock: Clock) -> None:
        options = read_options(connection, self.valid_options)
        self._clock, self._line, self._inverted = clock, options["line"], options["inverted"]
        self._address = connection.address
        self.identity = f"{self._line.upper()} of {connection.address}"
        try:
            self._port = serial.serial_for_url(connection.address, do_not_open=True)
            self._port.rts = self._port.dtr = False
            self._drive(low=False)
            self._port.open()
        except (OSError, ValueError) as error:
            raise InstrumentError(f"cannot open the trigger's serial port: {error}") from error

    def pulse(self) -> None:
        try:
            self._drive(low=True)
            self._clock.sleep(_PULSE_S)
        finally:
            self._drive(low=False)

    def close(self) -> None:
        self._port.close()

    def _drive(self, low: bool) -> None:
        try:
            setattr(self._port, self._line, low != self._inverted)
        except OSError as error:
            raise InstrumentError(f"cannot drive {self.identity}: {error}") from error
