"""Runs files of known answers on a mote."""

from collections import Counter
from dataclasses import dataclass, field

from motebench.errors import CaptureFault, WrongOutput
from motebench.tasks.vectors import BadVector, Execute, Skipped, VectorCheck, VectorFile

VARIANTS = ("c", "asm")


@dataclass
class Outcome:
    passed: int = 0
    failures: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # by reason


def verify(file: VectorFile, check: VectorCheck, variant: str, execute: Execute) -> Outcome:
    outcome = Outcome()
    for number, vector in enumerate(file.vectors, 1):
        try:
            if vector.fields.get("confirmed") is False:
                raise Skipped("unconfirmed")
            check(vector, variant, execute)
        except Skipped as reason:
            outcome.skipped[str(reason)] += 1
        except (WrongOutput, BadVector, CaptureFault) as error:
            outcome.failures.append(f"vector {number}: {error}")
        else:
            outcome.passed += 1
    return outcome
