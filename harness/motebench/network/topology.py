"""The `[topology]` table of an experiment file, and the links that follow from it."""

from functools import cached_property, lru_cache
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from motebench.emulator import Medium
from motebench.errors import MotebenchError
from motebench.settings_file import OneOrMore, Table

MAX_MOTES = 1000
SENSITIVITY_DBM = -95.0  # where the emulated CC1000 loses about one frame in twenty
_NAMED = 10  # motes, in a message
Mote = Annotated[int, Field(ge=0)]
Side = Annotated[int, Field(ge=1)]
Metres = Annotated[float, Field(ge=-1e6, le=1e6)]


class Topology(Table):
    """Motes are numbered from 0: first `positions`, then `grid` row by row."""

    positions: tuple[tuple[Metres, ...], ...] = ()
    grid: tuple[Side, Side] | None = None  # rows and columns, from the origin
    spacing_m: OneOrMore[Annotated[Metres, Field(gt=0)]] = Field((1.0,), min_length=1, max_length=2)
    links: tuple[tuple[Mote, Mote, float], ...] = ()  # sender, receiver and path loss in dB
    reach_m: float | None = Field(default=None, gt=0)  # of a neighbour, where the radio's is longer
    exponent: float = 3.0
    loss_at_1m_db: float = 55.0
    shadowing_db: float = 0.0
    fading_db: float = 0.0
    fading_time_s: float = 10.0
    seed: int = Field(default=0, ge=0)  # of the shadowing: the site is the same in every run

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if bool(self.links) == bool(self.positions or self.grid):
            raise ValueError("give either links, or positions and a grid (one or both)")
        if self.links and self.reach_m:
            raise ValueError("reach_m needs positions or a grid")
        if len({link[:2] for link in self.links}) < len(self.links):
            raise ValueError("links: a sender and receiver are listed twice")
        if self.count > MAX_MOTES:
            raise ValueError(f"{self.count:,} motes are over the limit of {MAX_MOTES:,}")
        try:
            medium_of(self)
        except MotebenchError as error:
            raise ValueError(str(error)) from None
        return self

    @property
    def count(self) -> int:
        if self.links:
            return 1 + max(max(link[:2]) for link in self.links)
        rows, columns = self.grid or (0, 0)
        return len(self.positions) + rows * columns

    @property
    def places(self) -> list[tuple[float, ...]]:
        """Empty for a link table."""
        rows, columns = self.grid or (0, 0)
        down, across = self.spacing_m[0], self.spacing_m[-1]
        height = (0.0,) if self.positions and len(self.positions[0]) == 3 else ()
        grid = [(c * across, r * down, *height) for r in range(rows) for c in range(columns)]
        return [*self.positions, *grid]


@lru_cache(maxsize=4)
def medium_of(topology: Topology) -> Medium:
    fading = topology.model_dump(include={"fading_db", "fading_time_s"})
    if topology.links:
        losses = {(sender, receiver): loss for sender, receiver, loss in topology.links}
        return Medium.from_links(topology.count, losses, **fading)
    path = topology.model_dump(include={"exponent", "loss_at_1m_db", "shadowing_db", "seed"})
    return Medium.from_positions(topology.places, **path, **fading)


class Layout:
    """A connected topology at one transmit power, before fading."""

    def __init__(self, topology: Topology, power_dbm: float) -> None:
        self.topology, self.count, self.power_dbm = topology, topology.count, power_dbm
        medium, budget_db = medium_of(topology), power_dbm - SENSITIVITY_DBM
        if cut_off := medium.unreachable(budget_db):
            raise MotebenchError(
                f"the topology is disconnected: at {power_dbm:g} dBm a link may lose "
                f"{budget_db:g} dB, and no path of such links joins mote 0 to {named(cut_off)}"
            )
        self._usable = np.minimum(medium.gain_db, medium.gain_db.T) >= -budget_db

    def in_range(self, first: int, second: int) -> bool:
        """Each can hear the other."""
        return bool(self._usable[first, second])

    def neighbours(self, mote: int) -> list[int]:
        """Those in range and within `reach_m`."""
        return [int(other) for other in np.flatnonzero(self._adjacent[mote])]

    def hops_among(self, motes: range) -> NDArray[np.int64]:
        """The hops from neighbour to neighbour between any two of `motes`, indexed from 0."""
        from scipy.sparse.csgraph import shortest_path

        hops = shortest_path(self._adjacent[np.ix_(motes, motes)], "D", unweighted=True)
        if cut_off := [motes[int(i)] for i in np.flatnonzero(np.isinf(hops[0]))]:
            raise MotebenchError(
                f"the topology is disconnected: no chain of neighbours joins mote {motes[0]} "
                f"to {named(cut_off)}" + ("; raise reach_m" if self.topology.reach_m else "")
            )
        return np.asarray(hops, np.int64)

    @cached_property
    def _adjacent(self) -> NDArray[np.bool_]:
        near = True
        if reach_m := self.topology.reach_m:
            axes = np.array(self.topology.places).T
            near = sum(np.subtract.outer(axis, axis) ** 2 for axis in axes) <= reach_m**2 + 1e-9
        return np.asarray(self._usable & near)


layout_of = lru_cache(maxsize=4)(Layout)


def named(motes: list[int]) -> str:
    more = f" and {len(motes) - _NAMED} more" if len(motes) > _NAMED else ""
    return f"mote{'s' * (len(motes) > 1)} {', '.join(map(str, motes[:_NAMED]))}{more}"
