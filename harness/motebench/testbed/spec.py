"""The tables of a testbed file. The defaults describe the virtual bench."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from motebench.boards import Board, board_names, load_board
from motebench.errors import MotebenchError, unknown
from motebench.firmware import TARGETS, BuildOptions
from motebench.settings_file import (
    FilePath,
    Folded,
    Name,
    OneOrMore,
    Table,
    beside_file,
    load,
    validate,
)
from motebench.storage.manifest import Source
from motebench.testbed.mote_spec import MoteSpec, Role, check_motes
from motebench.testbed.values import Address, Command, Words
from motebench_instruments.interfaces import Connection
from motebench_instruments.registry import SUPPLIES, TRIGGERS, meter_models

MANUAL_SUPPLY = "manual"


class InstrumentSpec(Table):
    role: ClassVar[str]
    model: Name
    address: Address = ""
    options: dict[Name, bool | int | float | str] = Field(default={})

    @classmethod
    def models(cls) -> list[str]:
        raise NotImplementedError

    @field_validator("model", mode="before")
    @classmethod
    def _known(cls, given: Any) -> str:
        model = str(given).strip().lower()
        if model not in cls.models():
            raise ValueError(unknown(cls.role, given, cls.models()))
        return model

    def connection(self) -> Connection:
        return Connection(self.model, self.address, None, self.options)


class MeterSpec(InstrumentSpec):
    role = "meter"
    model: Name = "infiniivision"
    shunt_ohm: float | None = Field(default=None, gt=0, le=10_000)
    shunt_tolerance: float = Field(default=0.001, ge=0, le=0.2)  # a fraction
    zero: bool = True  # take a record with the supply off before each capture

    @classmethod
    def models(cls) -> list[str]:
        return meter_models()

    def connection(self) -> Connection:
        return Connection(self.model, self.address, self.shunt_ohm, self.options)


class SupplySpec(InstrumentSpec):
    role = "supply"
    model: Name = "e3631a"
    volts: float = Field(default=3.0, gt=0)
    limit_a: float = Field(default=0.1, gt=0, le=0.5)
    tolerance_v: float = Field(default=0.03, ge=0, le=1)  # of a manual supply or a battery

    @classmethod
    def models(cls) -> list[str]:
        return [*SUPPLIES, MANUAL_SUPPLY]


class TriggerSpec(InstrumentSpec):
    role = "trigger"
    model: Name = "t7"

    @classmethod
    def models(cls) -> list[str]:
        return list(TRIGGERS)


class TargetSpec(Table):
    """`image` or `build` gives a stock runtime; `compiler` and `flags` alter the builtin one."""

    build: Command = ()
    image: Path | None = None
    compiler: str | None = None
    flags: Words = ()

    @field_validator("image")
    @classmethod
    def _placed(cls, image: Path | None, info: ValidationInfo) -> Path | None:
        """What `build` makes is named from the folder that it runs in."""
        return image if image is None or info.data.get("build") else beside_file(image, info)

    @model_validator(mode="after")
    def _one_runtime(self) -> Self:
        if self.build and not self.image:
            raise ValueError("build needs image, the ELF file that it makes")
        if self.image and (self.compiler or self.flags):
            raise ValueError("compiler and flags alter the builtin runtime, and image replaces it")
        return self


class VirtualSpec(Table):
    systematic_errors: bool = True  # drawn within the datasheets' limits
    fault_rate: float = Field(default=0.0, ge=0, le=0.5)  # the share of captures struck


class Testbed(Table):
    __test__ = False  # not a test class, whatever pytest makes of the name

    kind: Annotated[Literal["virtual", "lab", "avrora"], Folded] = "virtual"
    meter: MeterSpec = MeterSpec()
    supply: SupplySpec = SupplySpec()
    trigger: TriggerSpec = TriggerSpec()
    motes: OneOrMore[MoteSpec] = ()
    served_port: int | None = Field(default=None, ge=1, le=65_535)  # of `motebench serve`
    boards: dict[Name, FilePath] = Field(default={})  # overrides of the board files
    targets: dict[Name, TargetSpec] = Field(default={})
    virtual: VirtualSpec = VirtualSpec()
    jar: FilePath | None = None  # the user's own Avrora
    java: Command = ()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for kind, given, known in (
            ("target", self.targets, list(TARGETS)),
            ("board", self.boards, board_names()),
        ):
            for name in given:
                if name not in known:
                    raise ValueError(f"{kind}s: {unknown(kind, name, known)}")
        if self.kind == "avrora":
            self._check_avrora()
        elif self.jar or self.java:
            raise ValueError('jar and java need kind = "avrora"')
        elif self.kind == "lab":
            self._check_lab()
        elif self.motes or self.served_port or any(spec.address for spec in self.instruments):
            raise ValueError('this file has addresses or motes, so it needs kind = "lab"')
        elif self.supply.model == MANUAL_SUPPLY:
            raise ValueError('a manual supply needs kind = "lab"')
        return self

    def _check_avrora(self) -> None:
        given = self.model_dump(exclude_defaults=True, exclude={"kind", "jar", "java", "targets"})
        for key in given:
            raise ValueError(f"{key}: Avrora has no instruments, and its own motes and currents")

    def _check_lab(self) -> None:
        """No default may stand in for a fact about real equipment."""
        for spec in self.instruments if self.has_bench else ():
            needed = "volts" if spec.model == MANUAL_SUPPLY else "address"
            for key in ("model", needed):
                if key not in spec.model_fields_set or not getattr(spec, key):
                    raise ValueError(f"{spec.role}.{key}: a lab testbed requires this key")
        if self.virtual != VirtualSpec():
            raise ValueError('the table [virtual] does not go with kind = "lab"')
        check_motes(self.motes, self.has_bench)
        ports = Counter(port for mote in self.motes for port in mote.ports)
        if self.trigger.model == "serial":
            ports[self.trigger.address] += 1
        if shared := [port for port, users in ports.items() if users > 1]:
            raise ValueError(f"the port {shared[0]} is given for two devices")

    @property
    def instruments(self) -> tuple[InstrumentSpec, ...]:
        return self.meter, self.supply, self.trigger

    @property
    def nodes(self) -> list[MoteSpec]:
        return [mote for mote in self.motes if mote.role == "node"]

    @property
    def has_bench(self) -> bool:
        """False for a file that lists the nodes of a network and nothing else."""
        only_nodes = self.nodes and len(self.nodes) == len(self.motes)
        return not only_nodes or any(spec.address for spec in self.instruments)

    @property
    def source(self) -> Source:
        """As far as the file tells. Results are labelled by the instruments' identities."""
        return "measured" if self.kind == "lab" else "emulated"

    def mote(self, role: Role) -> MoteSpec | None:
        return next((mote for mote in self.motes if mote.role == role), None)

    def board_of(self, target: str) -> Board:
        """Refuses a target that this testbed cannot measure."""
        name, measured = TARGETS[target].board, self.mote("measured")
        if measured and measured.board != name:
            raise MotebenchError(
                f"{target} needs a {name}, and this testbed measures a {measured.board}; "
                f"its targets are {', '.join(targets_on(measured.board))}"
            )
        return self.board(name)

    def board(self, name: str) -> Board:
        """Refuses a board that the supply would harm or starve."""
        board = load_board(name, self.boards.get(name))
        if not board.min_supply_v <= self.supply.volts <= board.max_supply_v:
            raise MotebenchError(
                f"supply.volts: {self.supply.volts:g} V is outside the {name}'s rating of "
                f"{board.min_supply_v:g} to {board.max_supply_v:g} V"
            )
        if self.supply.limit_a < board.peak_current_a:
            raise MotebenchError(
                f"supply.limit_a: {self.supply.limit_a:g} A is less than the "
                f"{board.peak_current_a:g} A that a {name} can draw"
            )
        return board

    def check_peer(self, task: str) -> None:
        if self.kind == "lab" and not self.mote("peer"):
            raise MotebenchError(
                f'{task} needs a second mote: add a [[motes]] table with role = "peer"'
            )

    def build_options(self, target: str) -> BuildOptions:
        spec = self.targets.get(target, TargetSpec())
        return BuildOptions(spec.flags, spec.compiler, spec.image, spec.build)


def targets_on(board: str) -> list[str]:
    return [name for name, target in TARGETS.items() if target.board == board]


def load_testbed(path: Path | None = None, meter: str | None = None) -> Testbed:
    """`meter` swaps the virtual bench's meter."""
    testbed = load(Testbed, path) if path else Testbed()
    if path and not testbed.model_fields_set:
        raise MotebenchError(f'{path} is empty; the virtual bench is kind = "virtual"')
    if meter is None:
        return testbed
    if testbed.kind != "virtual":
        raise MotebenchError(f"--meter picks a virtual meter, but {path} is not a virtual testbed")
    return testbed.model_copy(update={"meter": validate(MeterSpec, {"model": meter}, "--meter")})
