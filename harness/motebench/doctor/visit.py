"""The order of the checks: tools, then connections, then wires. It opens only what is named."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial

from motebench.avrora.program import Avrora
from motebench.doctor.connections import check_connections
from motebench.doctor.findings import FAILURES, Finding, Findings
from motebench.doctor.motes import MoteCheck, check_motes
from motebench.doctor.tools import check_tools
from motebench.doctor.wires import Wires
from motebench.firmware import TARGETS, Image
from motebench.testbed.bench import source_of
from motebench.testbed.lab import LabBench, connect
from motebench.testbed.opening import open_bench
from motebench.testbed.spec import Testbed, targets_on
from motebench.testbed.station import Station


def examine(
    testbed: Testbed, flash: bool = True, show: Callable[[Finding], None] = lambda _: None
) -> list[Finding]:
    """With `flash`, each mote that has a programmer is given the bare benchmark image."""
    findings = Findings(show)
    images = check_tools(testbed, _targets(testbed), findings)
    try:
        if testbed.kind == "avrora":
            findings.check("Avrora", lambda: Avrora.find(testbed.jar, testbed.java).identity())
        elif testbed.kind == "virtual":
            _visit_virtual(testbed, images, findings)
        elif check_connections(testbed, findings) and images:
            visit = _visit_lab if testbed.has_bench else _visit_nodes
            visit(testbed, images[0], flash, findings)
    except FAILURES as error:
        findings.add("fault", "bench", str(error))
    return findings.all


def _targets(testbed: Testbed) -> list[str]:
    if testbed.kind == "virtual":
        return list(TARGETS)
    return targets_on(testbed.motes[0].board if testbed.motes else "mica2")


def _visit_nodes(testbed: Testbed, image: Image, flash: bool, findings: Findings) -> None:
    with ExitStack() as exits:
        _, clock = connect(testbed, exits)
        for spec in testbed.nodes:
            station = Station(spec, testbed.board(spec.board), clock)
            with closing(station.link):
                MoteCheck(station, image).run(flash, findings)


def _visit_virtual(testbed: Testbed, images: list[Image], findings: Findings) -> None:
    def measure(image: Image) -> str:
        wires = Wires(bench, image, testbed.board_of(image.target))
        return f"{image.target}: {wires.check_current()}"

    with closing(open_bench(testbed, seed=0)) as bench:
        for image in images:
            findings.check("virtual bench", partial(measure, image))


def _visit_lab(testbed: Testbed, image: Image, flash: bool, findings: Findings) -> None:
    with closing(open_bench(testbed, seed=0)) as bench:
        assert isinstance(bench, LabBench)
        if source_of(bench.identities()) == "emulated":
            findings.add("note", "bench", "an instrument is virtual, so results will be emulated")
        if running := check_motes(bench, image, flash, findings):
            Wires(bench, running, bench.board).check_all(findings)
