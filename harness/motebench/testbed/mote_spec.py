"""The `[[motes]]` tables of a testbed file."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from motebench.boards import board_names
from motebench.errors import unknown
from motebench.settings_file import Folded, Name, Table
from motebench.testbed.programmers import PROGRAMMERS
from motebench.testbed.values import Address, Command

Role = Literal["measured", "peer", "node"]
PAIR_IDS = {"measured": 1, "peer": 2}  # as on the virtual bench


class MoteSpec(Table):
    """With neither `programmer` nor `flash`, the mote is flashed by hand."""

    board: Name
    port: Address = Field(min_length=1)
    role: Annotated[Role, Folded] = "measured"
    id: int | None = Field(default=None, ge=0, lt=0xFFFF)  # in a network
    programmer: Name | None = None
    programmer_port: Address | None = Field(default=None, min_length=1)
    flash: Command = ()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.board not in board_names():
            raise ValueError(unknown("board", self.board, board_names()))
        if (self.role == "node") != (self.id is not None):
            raise ValueError('role = "node" and id go together')
        if self.flash and not self.programmer and not re.search("{(hex|elf)}", "".join(self.flash)):
            raise ValueError("flash must name the image, as {hex} or {elf}")
        if self.programmer is not None:
            self._check_programmer(self.programmer)
        elif self.programmer_port and not self.flash:
            raise ValueError("programmer_port needs programmer or flash")
        return self

    def _check_programmer(self, name: str) -> None:
        suitable = [known for known, each in PROGRAMMERS.items() if each.board == self.board]
        if name not in suitable:
            raise ValueError(unknown(f"{self.board} programmer", name, suitable))
        if self.flash:
            raise ValueError("give programmer or flash, not both")
        if PROGRAMMERS[name].has_own_port and not self.programmer_port:
            raise ValueError(f"a {name} needs programmer_port, the first of its two serial ports")

    @property
    def label(self) -> str:
        return f"node {self.id}" if self.role == "node" else f"the {self.role} mote"

    @property
    def network_id(self) -> int:
        return PAIR_IDS[self.role] if self.id is None else self.id

    @property
    def flashing_port(self) -> str:
        return self.programmer_port or self.port

    @property
    def ports(self) -> set[str]:
        return {self.port, self.flashing_port}

    @property
    def flashed_by_hand(self) -> bool:
        return not (self.programmer or self.flash)


def check_motes(motes: Sequence[MoteSpec], with_bench: bool = True) -> None:
    roles = Counter(mote.role for mote in motes)
    if with_bench and roles["measured"] != 1:
        raise ValueError(
            f'motes: a lab testbed has one mote with role = "measured", not {roles["measured"]}'
        )
    if roles["peer"] > 1:
        raise ValueError('motes: only one can be the peer; give the others role = "node"')
    if len(boards := sorted({mote.board for mote in motes})) > 1:
        raise ValueError(f"motes: all must be of one board, not {' and '.join(boards)}")
    ids = Counter(mote.network_id for mote in motes if mote.role == "node")
    if shared := [number for number, holders in ids.items() if holders > 1]:
        raise ValueError(f"motes: two nodes have the id {shared[0]}")
