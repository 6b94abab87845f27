"""Refuses a point that its topology or its testbed cannot run, before anything is built."""

from random import Random

from motebench.errors import MotebenchError
from motebench.network.scenario import Scenario
from motebench.network.topology import Topology, named
from motebench.tasks.model import Levels
from motebench.testbed.spec import Testbed


def check_point(
    scenario: Scenario, levels: Levels, topology: Topology | None, testbed: Testbed
) -> None:
    script = scenario.script(levels, scenario.layout(levels, topology), Random(0))
    if testbed.build_options(scenario.target).image:
        raise MotebenchError("it runs on the builtin runtime only, and the testbed names an image")
    if testbed.kind == "avrora":
        raise MotebenchError("it runs on the virtual bench or in a lab, not on Avrora")
    if testbed.kind == "lab":
        present = {mote.network_id for mote in testbed.nodes if mote.board == "mica2"}
        if missing := sorted(script.orders.keys() - present):
            raise MotebenchError(
                f"the testbed lacks {named(missing)}: each needs a [[motes]] table with "
                'board = "mica2", role = "node" and that id'
            )
