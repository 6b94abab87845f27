"""What a task is: the code that it adds to an image, and the call that runs it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

Level = str | int
Levels = Mapping[str, Level]
Fields = tuple[bytes, ...]
Cpu = Literal["avr", "msp430", "host"]

CPU_OF_TARGET: Mapping[str, Cpu] = {
    "mica2-tinysec": "avr",
    "telosb-tinyos": "msp430",
    "telosb-contiki": "msp430",
}
FIRST_COMPUTE_TASK = 0x40  # MB_FIRST_COMPUTE_TASK in task.h


@dataclass(frozen=True)
class Factor:
    name: str
    default: Level
    allowed: range | tuple[Level, ...]


@dataclass(frozen=True)
class Code:
    """What an image holds beyond the bare application. Equal codes share one image."""

    name: str = "bare"
    sources: tuple[Path, ...] = ()
    defines: tuple[tuple[str, str], ...] = ()
    include_folders: tuple[Path, ...] = ()
    features: frozenset[str] = frozenset()  # parts of the system, such as "radio" or "sensors"
    application: Path | None = None  # a top-level nesC component to run instead of the benchmark


@dataclass(frozen=True)
class Call:
    task_id: int
    fields: Fields = ()


EMPTY_CALL = Call(0)


@dataclass(frozen=True)
class Trial:
    """One set of inputs. The peer, if any, runs the same image and is started first."""

    call: Call
    peer_call: Call | None = None


class Task:
    """`ALGORITHM.OPERATION` on one target. `levels` always holds every one of `factors`."""

    name: str
    title: str
    aliases: tuple[str, ...] = ()  # other names that find it
    target: str
    factors: tuple[Factor, ...] = ()
    warning: str = ""  # shown wherever the task is, such as "broken"
    standing: str = ""  # a sentence on the algorithm's security
    computes: bool = False  # CPU alone: repeated in one window, less the empty task's cost
    needs_peer: bool = False
    idle_s: float = 0.05  # the shortest record that fairly samples the idle state
    slack_s: float = 0.0  # how much the time from the trigger to the marker's fall can vary

    def code(self, levels: Levels) -> Code:
        """Raises `MotebenchError` for levels that do not go together."""
        raise NotImplementedError

    def security(self, levels: Levels) -> tuple[str, str]:
        """`warning` and `standing`, for a task whose levels choose the algorithm."""
        return self.warning, self.standing

    def trial(self, levels: Levels, random: Random) -> Trial:
        raise NotImplementedError

    def check(
        self, levels: Levels, trial: Trial, repeat: int, output: Fields, peer_output: Fields
    ) -> None:
        """Raises `WrongOutput`, or `CaptureFault` where chance can spoil a trial (a lost frame)."""
        raise NotImplementedError
