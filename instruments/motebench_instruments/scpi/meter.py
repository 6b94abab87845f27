"""A meter that is driven by SCPI."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar

from motebench_instruments.clock import Clock
from motebench_instruments.interfaces import Acquisition, Connection, Settings
from motebench_instruments.meter import BaseMeter
from motebench_instruments.options import Option, read_options
from motebench_instruments.scpi.link import Link
from motebench_instruments.scpi.session import Session


class ScpiMeter(BaseMeter):
    models: ClassVar[str]  # a pattern for the reply to *IDN?
    valid_options: ClassVar[Mapping[str, Option]]

    def __init__(self, connection: Connection, clock: Clock) -> None:
        super().__init__(connection, clock)
        self._options = read_options(connection, self.valid_options)
        self._check_wiring()
        self._link = Link(connection.address, self._options, clock, self.title, self.models)
        self.identity = self._link.identity
        self._scpi = self._make_session()
        self._closed = False
        try:
            self._learn_abilities()
            self._reset()
        except BaseException:
            self._link.close()
            raise
        self._in_known_state = True

    def _check_wiring(self) -> None:
        """Refuse options that contradict each other, before the instrument is touched."""

    def _make_session(self) -> Session:
        return Session(self._link)

    def _learn_abilities(self) -> None:
        """Ask what differs between units of one model."""

    def _reset(self) -> None:
        self._scpi.reset()

    @abstractmethod
    def _parting_commands(self) -> list[str]: ...

    def _restart(self) -> None:
        if not self._is_ready:
            self._link.reconnect()
        self._reset()

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        if not self._is_ready:
            self._link.close()  # reopening clears a meter that is still waiting for its trigger
        self._in_known_state = False
        self._scpi.close(*self._parting_commands())

    def _poll(self, is_done: Callable[[], bool], earliest: float, deadline: float) -> bool:
        """Ask ever less often, and overshoot the answer by a tenth of the wait at most."""
        began = self._clock.now()
        self._clock.sleep(max(0.0, earliest - began))
        while not is_done():
            now = self._clock.now()
            if now > deadline:
                return False
            self._clock.sleep(max(0.002, (now - began) / 10))
        return True

    def _await_record(
        self, is_done: Callable[[], bool], wanted: Acquisition, settings: Settings, armed_at: float
    ) -> bool:
        length_s = settings.samples * settings.step_s
        deadline = armed_at + wanted.wait_s + 1.25 * length_s + 0.5
        return self._poll(is_done, armed_at + length_s, deadline)
