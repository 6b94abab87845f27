"""Starts Avrora. It cannot be paused, so a run's input is fixed beforehand, in files."""

import hashlib
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from motebench.avrora.energy_log import CLOCK_HZ, EnergyLog, parse_energy_log
from motebench.avrora.output import AvroraError, Write, parse_output, reason_in, version_in

MARKER_PORT, TRIGGER_MASK = "PORTC", "EIMSK"
LAST_TRIGGER_CYCLE = 2**31 - 1  # Avrora reads its schedule into an int
_INT0 = 2  # Avrora counts reset as vector 1
_START_S, _SLOWDOWN = 60, 30  # the host's patience: to start, and for each simulated second
_SHORT_RUN_S = 5  # too short to repay Java's optimising compiler
_HOW_TO_NAME = 'name your own copy in the testbed file, as jar = "path/to/avrora.jar"'


@dataclass(frozen=True)
class Script:
    """Every node runs `elf`. The first is measured, and alone gets the triggers."""

    elf: Path
    uart_input: Sequence[bytes]  # by node; it arrives without a pause, from reset on
    cycles: int
    triggers: Sequence[int] = ()
    stagger: int = 0  # cycles by which each node starts after the one before


@dataclass(frozen=True)
class Transcript:
    uart_output: list[bytes]  # by node
    writes: list[Write]  # these two are the first node's
    energy: EnergyLog


@dataclass(frozen=True)
class Avrora:
    java: tuple[str, ...]
    jar: Path

    @classmethod
    def find(cls, jar: Path | None, java: Sequence[str] = ()) -> "Avrora":
        if jar is None:
            raise AvroraError(f"motebench does not include Avrora: {_HOW_TO_NAME}")
        if not jar.is_file():
            raise AvroraError(f"there is no file {jar}: {_HOW_TO_NAME}")
        name, *options = java or ["java"]
        if not (found := shutil.which(name)):
            raise AvroraError(
                f"Avrora needs Java, and there is no program {name}: install it (on Debian, "
                'default-jre-headless), or name it in the testbed file, as java = "path/to/java"'
            )
        return cls((found, *options), jar)

    def identity(self) -> str:
        """Different Avroras print the same version, so the jar's hash is part of it."""
        with TemporaryDirectory() as folder:
            text = self._call(Path(folder), ["-help"], 0)
        if not (version := version_in(text)):
            raise AvroraError(f"{self.jar} does not start as Avrora: {reason_in(text)}")
        digest = hashlib.sha256(self.jar.read_bytes()).hexdigest()
        return f"Avrora {version}, jar SHA-256 {digest[:16]}"

    def run(self, script: Script) -> Transcript:
        with TemporaryDirectory(prefix="motebench-avrora-") as name:
            folder = Path(name)
            _write_input(script, folder)
            text = self._call(folder, _options(script), script.cycles / CLOCK_HZ)
            return read_transcript(text, folder, len(script.uart_input))

    def _call(self, folder: Path, options: Sequence[str], simulated_s: float) -> str:
        """`folder` is also the home folder, so that no `.avrora` file adds options."""
        machine = [*self.java, "-Duser.home=.", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
        if simulated_s < _SHORT_RUN_S:
            machine.append("-XX:TieredStopAtLevel=1")
        patience_s = _START_S + _SLOWDOWN * simulated_s
        try:
            return subprocess.run(
                [*machine, "-jar", str(self.jar), "-colors=false", *options],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="latin-1",
                timeout=patience_s,
                check=False,
            ).stdout
        except subprocess.TimeoutExpired:
            raise AvroraError(f"Avrora did not finish within {patience_s:.0f} s") from None


def read_transcript(text: str, folder: Path, nodes: int) -> Transcript:
    output = parse_output(text)
    try:
        uart_output = [(folder / f"out{node}").read_bytes() for node in range(nodes)]
        energy = parse_energy_log((folder / "energy0").read_text("latin-1"))
    except FileNotFoundError as error:  # Avrora ignores an option that it does not know
        missing = Path(error.filename).name
        raise AvroraError(f"this Avrora lacks an option: it did not write {missing}") from None
    energy.check_against(output.energy_j.get(0, {}))
    return Transcript(uart_output, [write for write in output.writes if write.node == 0], energy)


def _write_input(script: Script, folder: Path) -> None:
    if any(cycle > LAST_TRIGGER_CYCLE for cycle in script.triggers):
        raise AvroraError(
            f"Avrora can trigger a task in its first {LAST_TRIGGER_CYCLE // CLOCK_HZ} s only, "
            "and this one takes longer"
        )
    shutil.copyfile(script.elf, folder / "image.elf")
    (folder / "triggers").write_text("".join(f"{_INT0} {cycle}\n" for cycle in script.triggers))
    for node, data in enumerate(script.uart_input):
        (folder / f"in{node}").write_bytes(data)


def _options(script: Script) -> list[str]:
    """File names are relative, since Avrora splits its lists at commas and colons."""
    nodes = range(len(script.uart_input))
    network = {
        "simulation": "sensor-network",
        "nodecount": len(nodes),
        "stagger-start": script.stagger,
        "update-node-id": "false",
    }
    options = (network if len(nodes) > 1 else {}) | {
        "input": "elf",
        "platform": "mica2",
        "seconds": f"{script.cycles / CLOCK_HZ:.7f}",
        "random-seed": 1,
        "monitors": "energy,ioregs,serial",
        "logfile": "energy",
        "ioregs": f"{MARKER_PORT},{TRIGGER_MASK}",
        "ports": "",  # or else `serial` listens on TCP port 2390 of every interface
        "devices": ",".join(f"{node}:0:in{node}:out{node}" for node in nodes),
        "interrupt-schedule": "triggers",
    }
    return [*(f"-{name}={value}" for name, value in options.items()), "image.elf"]
