"""A mote's UART, through pyserial."""

import termios
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import serial

from motebench.errors import CaptureFault, MotebenchError
from motebench_instruments.clock import Clock

REAPPEAR_S = 5.0  # a USB adapter that has dropped off the bus
WRITE_S = 5.0
SHORTEST_POLL_S, LONGEST_POLL_S = 0.001, 0.05  # the system buffers 350 ms at 115,200 baud
_FAILURES = (OSError, termios.error)


class PortLost(CaptureFault):
    """The port failed while open. It is opened again on its next use."""


class SerialLink:
    """Opening a port moves DTR and RTS, which resets some boards, so it is kept open."""

    def __init__(self, port: str, baud: int, clock: Clock) -> None:
        self._name, self._baud, self._clock = port, baud, clock
        self._port: serial.Serial | None = None
        self._was_open = False

    def open(self) -> serial.Serial:
        deadline = self._clock.now() + REAPPEAR_S if self._was_open and not self._port else None
        while self._port is None:
            try:
                self._port, self._was_open = self._connect(), True
            except (*_FAILURES, ValueError) as error:
                if deadline is None or self._clock.now() > deadline:
                    raise MotebenchError(self._cannot_open(error)) from None
                self._clock.sleep(0.25)
        return self._port

    def close(self) -> None:
        port, self._port = self._port, None
        if port:
            with suppress(*_FAILURES):
                port.close()

    def discard_input(self) -> None:
        with self._in_use() as port:
            port.reset_input_buffer()

    def write(self, data: bytes) -> None:
        with self._in_use() as port:
            port.write(data)

    def read(self, timeout_s: float) -> bytes:
        """Waits on the clock, not in the system, so that a served bench can outrun the wall's."""
        began = self._clock.now()
        while True:
            with self._in_use() as port:
                data = port.read(4096)
            waited_s = self._clock.now() - began
            if data or waited_s >= timeout_s - 1e-6:
                return data
            poll_s = min(max(waited_s / 4, SHORTEST_POLL_S), LONGEST_POLL_S)
            self._clock.sleep(min(poll_s, timeout_s - waited_s))

    def _connect(self) -> serial.Serial:
        port = serial.serial_for_url(
            self._name, self._baud, timeout=0, exclusive=True, do_not_open=True
        )
        if "://" not in self._name:  # pyserial's network ports take no such limit
            port.write_timeout = WRITE_S
        port.dtr = port.rts = False
        port.open()
        return port

    def _cannot_open(self, error: Exception) -> str:
        advice = {
            "No such file": "check its cable; /dev/serial/by-id/ lists the ports",
            "Permission denied": "join the group that owns it, usually dialout",
            "exclusively lock": "close the other program that has it open",
        }
        remedy = "".join(f"; {text}" for sign, text in advice.items() if sign in str(error))
        cause = getattr(error.__context__, "strerror", None) or error
        return f"cannot open the serial port {self._name}: {cause}{remedy}"

    @contextmanager
    def _in_use(self) -> Iterator[serial.Serial]:
        port = self.open()
        try:
            yield port
        except _FAILURES as error:
            self.close()
            raise PortLost(f"the serial port {self._name} was lost ({error})") from None
