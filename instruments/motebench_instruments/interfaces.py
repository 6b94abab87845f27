"""What a meter, a supply and a trigger line do, whatever their model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:  # keeps the registry light
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Connection:
    """How to reach one instrument, and how it is wired."""

    model: str
    address: str
    shunt_ohm: float | None = None  # None: the meter's own current input
    options: Mapping[str, str | int | float | bool] = field(default_factory=dict)


@dataclass(frozen=True)
class Acquisition:
    """What a record must hold. The driver picks the range and the rate that suit it."""

    peak_a: float
    duration_s: float  # from the marker's leading edge, or from `arm` if not `on_marker`
    on_marker: bool = True
    wait_s: float = 1.0  # the longest time from `arm` to the marker's leading edge
    samples: int = 20_000  # wanted; the instrument's rates and memory decide


@dataclass(frozen=True)
class Accuracy:
    """Half-widths of the datasheet's limits on one range, without an external shunt's."""

    gain: float  # fraction of the reading
    offset_a: float
    time_base: float  # fraction of the step
    residual_a: float = 0.0  # what zeroing and averaging leave, such as undithered rounding
    start_s: float = 0.0  # the jitter of a trigger input, which differs in every record
    burden: float = 0.0  # fraction of `Settings.burden_ohm`, on a meter's own current input


@dataclass(frozen=True)
class Settings:
    """As read back from the instrument. Equal `range_a` means equal gain and offset errors."""

    range_a: float
    step_s: float
    aperture_s: float  # less than the step on a meter with blind time
    samples: int
    burden_ohm: float  # in series with the load, an external shunt included
    accuracy: Accuracy
    details: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Record:
    """Sample i is the mean current over `aperture_s`, centred on `start_s + i * step_s`.

    Time 0 is the marker's leading edge on a meter that has only a trigger input. `marker[i]`
    is the line's level at `marker_delay_s` after the centre of sample i; it begins low.
    """

    current_a: NDArray[np.float32]
    marker: NDArray[np.bool_] | None
    step_s: float
    aperture_s: float
    start_s: float = 0.0
    marker_delay_s: float = 0.0


def is_virtual(identity: str) -> bool:
    """Every twin has this word in its identity, in place of a serial number or after it."""
    return "VIRTUAL" in identity.split(",")


class Instrument(Protocol):
    identity: str

    def close(self) -> None:
        """Leave the instrument safe and usable from its front panel."""


class Meter(Instrument, Protocol):
    has_marker_channel: bool
    triggers_on_falling_edge_only: bool
    shortest_step_s: float
    longest_record_s: float

    def configure(self, acquisition: Acquisition) -> Settings: ...

    def forget(self) -> None:
        """Recover from any fault and start afresh: what follows depends on nothing before."""

    def arm(self) -> None:
        """Return once an edge can no longer be missed."""

    def fetch(self) -> Record:
        """Wait for the whole record. Raises `BadRecord` rather than return a doubtful one."""


@dataclass(frozen=True)
class Voltage:
    volts: float
    tolerance_v: float  # half-width of the datasheet's limit


class Supply(Instrument, Protocol):
    def switch_on(self, volts: float, limit_a: float) -> None:
        """Set both values, read them back, and only then enable the output."""

    def switch_off(self) -> None: ...

    def voltage(self) -> Voltage:
        """At the terminals. Raises `InstrumentError` while the current limit is in force."""


class TriggerLine(Instrument, Protocol):
    def pulse(self) -> None:
        """The line rests high. Take it low briefly."""
