"""The tables of an experiment file."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from motebench.experiment.levels import Level
from motebench.experiment.published import Published, PublishedTable
from motebench.network.topology import Topology
from motebench.settings_file import FilePath, Folded, Name, OneOrMore, Table, fold

MAX_REPEAT = 65_535  # the mote counts in 16 bits
MAX_CAPTURES = 10_000


def _as_precision(value: Any) -> Any:
    if fold(value) != "published" and not (isinstance(value, float) and 1e-6 <= value < 1):
        raise ValueError(f'a fraction from 1e-6 to below 1, or "published", not {value!r}')
    return fold(value)


Precision = Annotated[float | Literal["published"], BeforeValidator(_as_precision)]
Factors = dict[Name, Annotated[OneOrMore[Level], Field(min_length=1)]]


class Protocol(Table):
    """How many captures each point gets."""

    captures: int = Field(default=5, ge=2, le=MAX_CAPTURES)
    repeat: int | None = Field(default=None, ge=1, le=MAX_REPEAT)  # None: chosen from a pilot
    precision: Precision | None = None  # of net energy's scatter
    time_cap_s: float = Field(
        default=600, gt=0
    )  # of bench time per point, when seeking `precision`

    @property
    def target_precision(self) -> float | None:
        return None if isinstance(self.precision, str) else self.precision


class Grid(Table):
    """Every combination of targets, tasks and levels."""

    targets: OneOrMore[Name] = Field(min_length=1)
    tasks: OneOrMore[Name] = Field(min_length=1)
    factors: Factors = Field(default={})
    quick: Factors = Field(default={})  # the levels that `--quick` puts in their place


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


class Battery(Table):
    """What a report assumes when it turns charge into battery life."""

    capacity_mah: float = Field(default=2500, gt=0)  # two alkaline AA cells in series
    self_discharge: float = Field(default=3, ge=0, le=100)  # percent of the capacity a year
    interval_s: float = Field(default=60, gt=0)  # between packets


class Experiment(Table):
    name: str = ""  # the file's stem by default
    title: str = ""
    paper: str = ""  # the source whose experiment this reruns
    notes: OneOrMore[str] = ()
    protocol: Protocol = Protocol()
    topology: Topology | None = None  # of a network; each scenario has a default
    points: OneOrMore[Grid] = Field(min_length=1)
    published: OneOrMore[PublishedTable] = ()
    budget_metric: Annotated[Literal["net_energy", "energy", "charge"], Folded] = "net_energy"
    algorithms: OneOrMore[Algorithm] = ()
    battery: Battery = Battery()
    labels: dict[Name, dict[Name, str]] = Field(default={})  # by factor and level, for reports
    report: OneOrMore[dict[str, Any]] = ()  # checked by the report layer

    def protocol_for(self, target: str, task: str, levels: Mapping[str, int | str]) -> Protocol:
        """With a precision of "published" replaced by that of the point's own paper figure."""
        if self.protocol.precision != "published":
            return self.protocol
        paper = self.published_for(target, task, levels, "net_energy")
        precision = abs(paper.plus_minus / paper.value) if paper and paper.value else None
        return self.protocol.model_copy(update={"precision": precision or None})

    def published_for(
        self,
        target: str,
        task: str,
        levels: Mapping[str, int | str],
        metric: str,
        relative_to: Mapping[str, int | str] | None = None,
    ) -> Published | None:
        """With `relative_to`, a published increase over that point."""
        point = {"target": target, "task": task, **levels}
        wanted = metric, relative_to or {}
        tables = (table for table in self.published if (table.metric, table.relative_to) == wanted)
        return next(filter(None, (table.figure_for(point) for table in tables)), None)
