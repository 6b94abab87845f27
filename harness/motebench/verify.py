"""Runs files of known answers on a mote."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field

from motebench.emulator import EmulationError
from motebench.errors import CaptureFault, MotebenchError, WrongOutput, unknown
from motebench.firmware import build
from motebench.mote import Mote, Refused
from motebench.mote.emulated import boot
from motebench.tasks.model import Call, Code, Fields, Level
from motebench.tasks.vectors import BadVector, Execute, Skipped, VectorCheck, VectorFile

VARIANTS = ("c", "asm")
MoteWith = Callable[[Code], AbstractContextManager[Mote]]  # a mote that runs the code's image


@dataclass
class Outcome:
    passed: int = 0
    failures: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # by reason

    def add(self, other: "Outcome") -> None:
        self.passed += other.passed
        self.failures += other.failures
        self.skipped += other.skipped

    def __str__(self) -> str:
        counts = (
            f"{self.passed} passed, {len(self.failures)} failed, {self.skipped.total()} skipped"
        )
        reasons = "; ".join(f"{reason}: {count}" for reason, count in self.skipped.items())
        return f"{counts} ({reasons})" if reasons else counts


class Executor(ExitStack):
    """Runs calls on one mote at a time, and takes a new one for other code or after a fault."""

    def __init__(self, mote_with: MoteWith) -> None:
        super().__init__()
        self._mote_with = mote_with
        self._current: tuple[Code, Mote] | None = None

    def __call__(self, code: Code, call: Call) -> Fields:
        if self._current is None or self._current[0] != code:
            self._current = None
            self.close()
            self._current = code, self.enter_context(self._mote_with(code))
        try:
            return self._current[1].execute(call).fields
        except (CaptureFault, EmulationError):
            self._current = None
            raise


def emulated_motes(target: str) -> MoteWith:
    @contextmanager
    def mote_with(code: Code) -> Iterator[Mote]:
        with boot(build(target, code)) as (_, _, motes):
            yield motes[0]

    return mote_with


def chosen_variants(settings: Mapping[str, Sequence[Level]]) -> list[str]:
    for name, levels in settings.items():
        if name != "variant":
            raise MotebenchError(f"--set: {unknown('factor', name, ['variant'])}")
        for level in levels:
            if level not in VARIANTS:
                raise MotebenchError(f"--set: {unknown('variant', level, VARIANTS)}")
    return list(dict.fromkeys(map(str, settings.get("variant", ["c"]))))


def check_for(file: VectorFile, checks: Mapping[str, VectorCheck]) -> VectorCheck:
    name = file.algorithm.strip().lower()
    if name not in checks:
        raise MotebenchError(f"{file.path}: {unknown('algorithm', file.algorithm, checks)}")
    return checks[name]


def verify(file: VectorFile, check: VectorCheck, variant: str, execute: Execute) -> Outcome:
    outcome = Outcome()
    for number, vector in enumerate(file.vectors, 1):
        try:
            if vector.fields.get("confirmed") is False:
                raise Skipped("unconfirmed")
            check(vector, variant, execute)
        except Skipped as reason:
            outcome.skipped[str(reason)] += 1
        except (WrongOutput, BadVector, Refused, CaptureFault, EmulationError) as error:
            outcome.failures.append(f"vector {number}: {error}")
        else:
            outcome.passed += 1
    return outcome
