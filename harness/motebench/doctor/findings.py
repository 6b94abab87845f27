"""What a check has found."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from motebench.errors import MotebenchError
from motebench_instruments.errors import InstrumentError

Verdict = Literal["ok", "note", "fault"]
FAILURES = (MotebenchError, InstrumentError)


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    subject: str
    text: str


@dataclass
class Findings:
    """`show` is told of each at once, since a real bench takes its time."""

    show: Callable[[Finding], None]
    all: list[Finding] = field(default_factory=list)

    def add(self, verdict: Verdict, subject: str, text: str) -> None:
        self.all.append(Finding(verdict, subject, text))
        self.show(self.all[-1])

    def check(self, subject: str, check: Callable[[], str]) -> bool:
        """A check describes what it saw, or raises."""
        try:
            text = check()
        except FAILURES as error:
            self.add("fault", subject, str(error))
            return False
        self.add("ok", subject, text)
        return True
