"""The order of calls and the checks on a record that hold for every meter."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from motebench_instruments.clock import Clock
from motebench_instruments.errors import BadRecord, InstrumentError, NoTrigger, Overload
from motebench_instruments.interfaces import Acquisition, Connection, Record, Settings

SAMPLES_BEFORE_EDGE = 4


class BaseMeter(ABC):
    """After any fault but an overload, the next call sets the instrument up from the start."""

    title: str
    identity: str
    has_marker_channel = False
    triggers_on_falling_edge_only = False
    shortest_step_s: float
    longest_record_s: float

    def __init__(self, connection: Connection, clock: Clock) -> None:
        self._clock = clock
        self._shunt_ohm = connection.shunt_ohm
        self._configured: tuple[Acquisition, Settings] | None = None
        self._in_known_state = False
        self._armed_at: float | None = None
        if self._shunt_ohm is not None and not 0 < self._shunt_ohm < math.inf:
            raise InstrumentError(f"shunt_ohm is {self._shunt_ohm}, but must be above zero")

    @abstractmethod
    def _restart(self) -> None:
        """Bring the instrument from any state to a known one."""

    @abstractmethod
    def _configure(self, acquisition: Acquisition) -> Settings: ...

    @abstractmethod
    def _arm(self, acquisition: Acquisition, settings: Settings) -> None: ...

    @abstractmethod
    def _fetch(self, acquisition: Acquisition, settings: Settings, armed_at: float) -> Record: ...

    @abstractmethod
    def close(self) -> None: ...

    def configure(self, acquisition: Acquisition) -> Settings:
        self._check_request(acquisition)
        if self._is_ready and self._configured and self._configured[0] == acquisition:
            return self._configured[1]
        with self._distrust_on_failure():
            if not self._is_ready:
                self._restart()
                self._in_known_state, self._armed_at = True, None
            self._configured = acquisition, self._configure(acquisition)
        return self._configured[1]

    def forget(self) -> None:
        with self._distrust_on_failure():
            self._restart()
        self._configured = self._armed_at = None
        self._in_known_state = True

    def arm(self) -> None:
        if self._configured is None:
            raise InstrumentError(f"the {self.title} must be configured before it is armed")
        acquisition = self._configured[0]
        settings = self.configure(acquisition)
        self._started_at = self._clock.now()
        with self._distrust_on_failure():
            self._arm(acquisition, settings)
        self._armed_at = self._clock.now()

    def fetch(self) -> Record:
        if self._configured is None or self._armed_at is None:
            raise InstrumentError(f"the {self.title} must be armed before each fetch")
        armed_at, self._armed_at = self._armed_at, None
        with self._distrust_on_failure():
            record = self._fetch(*self._configured, armed_at)
            self._check_record(record, self._configured[0])
        return record

    @property
    def _is_ready(self) -> bool:
        return self._in_known_state and self._armed_at is None

    @contextmanager
    def _distrust_on_failure(self) -> Iterator[None]:
        try:
            yield
        except Overload:
            raise
        except BaseException:
            self._in_known_state = False
            raise

    def _check_request(self, wanted: Acquisition) -> None:
        amounts = (wanted.peak_a, wanted.duration_s, wanted.samples)
        if not (all(0 < amount < math.inf for amount in amounts) and 0 <= wanted.wait_s < math.inf):
            raise InstrumentError(f"the peak, duration and samples must be above zero: {wanted}")
        if wanted.duration_s > self.longest_record_s:
            raise InstrumentError(
                f"the {self.title} records at most {self.longest_record_s:.4g} s, "
                f"and {wanted.duration_s:.4g} s are needed"
            )

    def _check_record(self, record: Record, wanted: Acquisition) -> None:
        samples = len(record.current_a)
        if not np.isfinite(record.current_a).all():
            raise BadRecord(f"the {self.title} sent samples that are not numbers")
        # Each sample stands for one step; an edge is known to within one.
        end_s = record.start_s + (samples + 1) * record.step_s
        if not (record.step_s > 0 and end_s >= wanted.duration_s):
            raise BadRecord(
                f"the {self.title}'s record ends after {end_s:.4g} s of {wanted.duration_s:.4g} s"
            )
        elapsed_s = self._clock.now() - self._started_at
        if (samples - 1) * record.step_s > 1.02 * elapsed_s:
            raise BadRecord(
                f"the {self.title} gave {samples} samples of {record.step_s:.4g} s "
                f"in only {elapsed_s:.4g} s, so its step or its channels are not as set"
            )
        marker = record.marker
        if wanted.on_marker and marker is not None and (marker[0] or not marker.any()):
            raise BadRecord(f"the {self.title}'s record does not hold the marker's rising edge")

    def _required_shunt(self) -> float:
        if self._shunt_ohm is None:
            raise InstrumentError(
                f"the {self.title} measures voltage: give shunt_ohm, the resistor that it is across"
            )
        return self._shunt_ohm

    def _no_range(self, peak_a: float, most_a: float) -> InstrumentError:
        remedy = "; use a smaller shunt" if self._shunt_ohm else ""
        return InstrumentError(
            f"no range of the {self.title} holds {peak_a * 1e3:.4g} mA: "
            f"the widest ends at {most_a * 1e3:.4g} mA{remedy}"
        )

    def _overload(self, settings: Settings) -> Overload:
        return Overload(
            f"the current left the {self.title}'s range of {settings.range_a * 1e3:.4g} mA"
        )

    def _no_trigger(self, wanted: Acquisition) -> NoTrigger:
        return NoTrigger(
            f"the {self.title} saw no edge of the marker in {wanted.wait_s:.3g} s; "
            "check the marker and trigger wires"
        )
