"""The tables of a testbed file. The defaults describe the virtual bench."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from motebench.boards import Board, load_board
from motebench.errors import MotebenchError, unknown
from motebench.firmware import TARGETS, BuildOptions
from motebench.settings_file import FilePath, Folded, Name, OneOrMore, Table, load, validate
from motebench.storage.manifest import Source
from motebench_instruments.interfaces import Connection
from motebench_instruments.registry import meter_models

MANUAL_SUPPLY = "manual"


class InstrumentSpec(Table):
    model: Name
    address: str = ""
    options: dict[str, bool | int | float | str] = Field(default={})

    def connection(self, shunt_ohm: float | None = None) -> Connection:
        return Connection(self.model, self.address, shunt_ohm, self.options)


class MeterSpec(InstrumentSpec):
    model: Name = "infiniivision"
    shunt_ohm: float | None = Field(default=None, gt=0, le=10_000)
    shunt_tolerance: float = Field(default=0.001, ge=0, le=0.2)  # a fraction
    zero: bool = True  # take a record with the supply off before each capture

    @field_validator("model")
    @classmethod
    def _known(cls, model: str) -> str:
        if model not in meter_models():
            raise ValueError(unknown("meter", model, meter_models()))
        return model


class SupplySpec(InstrumentSpec):
    model: Name = "e3631a"
    volts: float = Field(default=3.0, gt=0)
    limit_a: float = Field(default=0.1, gt=0, le=0.5)
    tolerance_v: float = Field(default=0.03, ge=0)  # of a manual supply or a battery


class TriggerSpec(InstrumentSpec):
    model: Name = "t7"


class TargetSpec(Table):
    """`image` or `build` gives a stock runtime; `compiler` and `flags` alter the builtin one."""

    image: FilePath | None = None
    build: OneOrMore[str] = ()
    compiler: str | None = None
    flags: OneOrMore[str] = ()


class VirtualSpec(Table):
    systematic_errors: bool = True  # drawn within the datasheets' limits
    fault_rate: float = Field(
        default=0.0, ge=0, le=0.5
    )  # the share of captures that a fault strikes


class Testbed(Table):
    __test__ = False  # not a test class, whatever pytest makes of the name

    kind: Annotated[Literal["virtual", "lab"], Folded] = "virtual"
    meter: MeterSpec = MeterSpec()
    supply: SupplySpec = SupplySpec()
    trigger: TriggerSpec = TriggerSpec()
    boards: dict[Name, FilePath] = Field(default={})  # overrides of the board files
    targets: dict[Name, TargetSpec] = Field(default={})
    virtual: VirtualSpec = VirtualSpec()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        boards = sorted({target.board for target in TARGETS.values()})
        for kind, given, known in (
            ("target", self.targets, TARGETS),
            ("board", self.boards, boards),
        ):
            for name in given:
                if name not in known:
                    raise ValueError(f"{kind}s: {unknown(kind, name, known)}")
        if self.kind == "virtual" and (self.meter.address or self.trigger.address):
            raise ValueError('instruments have addresses, so this file needs kind = "lab"')
        return self

    @property
    def source(self) -> Source:
        return "measured" if self.kind == "lab" else "emulated"

    def board_of(self, target: str) -> Board:
        name = TARGETS[target].board
        board = load_board(name, self.boards.get(name))
        if not board.min_supply_v <= self.supply.volts <= board.max_supply_v:
            raise MotebenchError(
                f"supply.volts: {self.supply.volts:g} V is outside the {name}'s rating of "
                f"{board.min_supply_v:g} to {board.max_supply_v:g} V"
            )
        return board

    def build_options(self, target: str) -> BuildOptions:
        spec = self.targets.get(target, TargetSpec())
        return BuildOptions(spec.flags, spec.compiler, spec.image, spec.build)


def load_testbed(path: Path | None = None, meter: str | None = None) -> Testbed:
    """`meter` swaps the virtual bench's meter."""
    testbed = load(Testbed, path) if path else Testbed()
    if meter is None:
        return testbed
    if testbed.kind != "virtual":
        raise MotebenchError(f"--meter picks a virtual meter, but {path} is not a virtual testbed")
    return testbed.model_copy(update={"meter": validate(MeterSpec, {"model": meter}, "--meter")})
