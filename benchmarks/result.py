"""One line of the benchmark table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    work: str
    ratio: float
    target: float
    detail: str
    at_most: bool = False

    @property
    def met(self) -> bool:
        return self.ratio <= self.target if self.at_most else self.ratio >= self.target
