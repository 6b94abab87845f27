"""The tables of an experiment file."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StrictInt, model_validator

from motebench.errors import unknown
from motebench.settings_file import FilePath, Folded, Name, OneOrMore, Table, fold
from motebench.units import METRIC_UNITS, unit_size

MAX_REPEAT = 65_535  # the mote counts in 16 bits
MAX_CAPTURES = 10_000


def parse_level(value: Any) -> Any:
    """A level is a whole number or a name, however it was typed."""
    value = fold(value)
    if isinstance(value, str):
        digits = value.removeprefix("-").removeprefix("+")
        return int(value) if digits.isdecimal() and len(digits) < 19 else value
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, bool) or not isinstance(value, int):
        raise ValueError(f"a level is a whole number or a name, not {value!r}")
    return value


Level = Annotated[StrictInt | str, BeforeValidator(parse_level)]


class Protocol(Table):
    """How many captures each point gets."""

    captures: int = Field(default=5, ge=2, le=MAX_CAPTURES)
    repeat: int | None = Field(default=None, ge=1, le=MAX_REPEAT)  # None: chosen from a pilot
    precision: float | None = Field(default=None, ge=1e-6, lt=1)  # of net energy's scatter
    time_cap_s: float = Field(
        default=600, gt=0
    )  # of bench time per point, when seeking `precision`


class Grid(Table):
    """Every combination of targets, tasks and levels."""

    targets: OneOrMore[Name] = Field(min_length=1)
    tasks: OneOrMore[Name] = Field(min_length=1)
    factors: dict[Name, Annotated[OneOrMore[Level], Field(min_length=1)]] = Field(default={})


class Published(Table):
    """A figure from a paper, for the points that match `where`."""

    where: dict[Name, Level]
    metric: Name
    value: float
    unit: str
    plus_minus: float | None = Field(default=None, ge=0)
    per: int = Field(default=1, ge=1)  # the number of operations that `value` is for
    cite: str = ""
    why: str = ""  # the reason for any difference from ours

    @model_validator(mode="after")
    def _converts(self) -> Self:
        if self.metric not in METRIC_UNITS:
            raise ValueError(unknown("metric", self.metric, METRIC_UNITS))
        unit_size(self.unit, METRIC_UNITS[self.metric])
        return self

    @property
    def scale(self) -> float:
        """Takes `value` or `plus_minus` to SI units for one operation."""
        return unit_size(self.unit, METRIC_UNITS[self.metric]) / self.per

    def matches(self, target: str, task: str, levels: Mapping[str, int | str]) -> bool:
        point = {"target": target, "task": task, **levels}
        return all(point.get(name) == level for name, level in self.where.items())


class Algorithm(Table):
    """The user's own code. `UserAlgorithm` gives the fields their meaning and checks them."""

    name: Name
    source: FilePath
    kind: Annotated[Literal["cipher", "mac", "aead"], Folded]
    key_bytes: int
    context_bytes: int
    block_bytes: int = 0
    nonce_bytes: int = 0
    tag_bytes: int = 0
    min_tag_bytes: int = 0
    title: str = ""
    standing: str = ""
    warning: str = ""
    known_answers: OneOrMore[dict[str, str | int]] = ()


class Experiment(Table):
    name: str = ""  # the file's stem by default
    title: str = ""
    paper: str = ""  # the source whose experiment this reruns
    notes: OneOrMore[str] = ()
    protocol: Protocol = Protocol()
    points: OneOrMore[Grid] = Field(min_length=1)
    published: OneOrMore[Published] = ()
    budget_metric: Annotated[Literal["net_energy", "energy", "charge"], Folded] = "net_energy"
    algorithms: OneOrMore[Algorithm] = ()
    report: OneOrMore[dict[str, Any]] = ()  # checked by the report layer

    def published_for(
        self, target: str, task: str, levels: Mapping[str, int | str], metric: str
    ) -> Published | None:
        matching = (p for p in self.published if p.matches(target, task, levels))
        return next((p for p in matching if p.metric == metric), None)
