"""What the user asks for, and what every reader of capture files returns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from motebench.analysis.windows import Samples


@dataclass(frozen=True)
class Options:
    """The options of `motebench analyze`, in SI units. None leaves the matter to the file."""

    channel: str | None = None
    marker: str | None = None
    marker_level: float | None = None
    active_low: bool = False
    threshold_a: float | None = None
    hysteresis_a: float = 0.0
    shunt_ohm: float | None = None
    burden_ohm: float | None = None
    supply_v: float | None = None
    idle_a: float | None = None
    unit: str | None = None
    full_scale: float | None = None
    time: str | None = None
    time_unit: str | None = None
    step_s: float | None = None
    max_step_s: float | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8"


@dataclass(frozen=True)
class Chunk:
    """At least one sample, in SI units. The arrays may be reused for the next chunk."""

    values: Samples
    marker: Samples | None = None
    times_s: Samples | None = None


@dataclass(frozen=True)
class Record:
    """One channel of a file. Its chunks carry timestamps unless `step_s` is set."""

    channel: str
    unit: str | None
    channels: tuple[str, ...]
    chunks: Callable[[], Iterator[Chunk]]
    marker: str | None = None
    marker_level: float | None = None
    step_s: float | None = None
    start_s: float = 0.0
    supply_v: float | None = None
    burden_ohm: float | None = None
    idle: "Record | None" = None
