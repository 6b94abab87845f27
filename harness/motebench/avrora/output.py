"""Reads what Avrora prints. Its exit status is 0 on errors, so the text alone shows success."""

import re
from dataclasses import dataclass

from motebench.errors import MotebenchError

_BANNER = re.compile(r"^Avrora \[([^\]]+)\]", re.MULTILINE)
_ENDED = re.compile(r"^Simulated time: (\d+) cycles", re.MULTILINE)
_TROUBLE = re.compile(
    r"^.*(?:Program error|Simulation terminated|Exception|Avrora Error).*(?:\n[^=\n].*)?",
    re.MULTILINE,
)
_PREAMBLE = re.compile(r"Avrora \[|\d*$|OK$")
_WRITE = re.compile(r"^ *(\d+) +(\d+) +(\w+) +<= +([0-9A-F]{2}) [01]{8}", re.MULTILINE)
_ENERGY_REPORT = re.compile(r"Energy consumption results for node (\d+) \}=*(.*?)(?===\{|\Z)", re.S)
_DEVICE = re.compile(r"^(\w+): (\S+) Joule$", re.MULTILINE)
_LONGEST_REASON = 300


class AvroraError(MotebenchError):
    """Avrora did not finish, or what it wrote cannot be trusted."""


@dataclass(frozen=True, order=True)
class Write:
    """To an I/O register, at the cycle at which the instruction starts."""

    cycle: int
    node: int
    register: str
    value: int


@dataclass(frozen=True)
class Output:
    cycles: int
    writes: list[Write]  # in time order, which is not how Avrora prints them
    energy_j: dict[int, dict[str, float]]  # by node and device, over the whole run


def version_in(text: str) -> str | None:
    banner = _BANNER.search(text)
    return banner[1] if banner else None


def reason_in(text: str) -> str:
    """The first complaint, or else the last lines."""
    if trouble := _TROUBLE.search(text):
        said = trouble[0]
    else:
        said = " ".join([line for line in text.splitlines() if not _PREAMBLE.match(line)][-2:])
    return " ".join(said.split())[:_LONGEST_REASON] or "it printed nothing"


def parse_output(text: str) -> Output:
    ended = _ENDED.search(text)
    if not ended or _TROUBLE.search(text):
        raise AvroraError(f"Avrora failed: {reason_in(text)}")
    writes = [
        Write(int(cycle), int(node), register, int(value, 16))
        for node, cycle, register, value in _WRITE.findall(text, 0, ended.start())
    ]
    energy_j = {
        int(node): {device: float(joules) for device, joules in _DEVICE.findall(report)}
        for node, report in _ENERGY_REPORT.findall(text, ended.end())
    }
    return Output(int(ended[1]), sorted(writes), energy_j)
