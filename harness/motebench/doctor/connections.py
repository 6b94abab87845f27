"""Opens each instrument and port on its own, so that one fault does not hide another."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial

from motebench.doctor.findings import Findings
from motebench.testbed.lab import connect
from motebench.testbed.serial_link import SerialLink
from motebench.testbed.spec import MANUAL_SUPPLY, Testbed
from motebench_instruments.interfaces import Instrument
from motebench_instruments.registry import open_meter, open_supply, open_trigger


def check_connections(testbed: Testbed, findings: Findings) -> bool:
    board = testbed.board(testbed.motes[0].board)
    with ExitStack() as exits:
        wiring, clock = connect(testbed, exits)
        instruments: dict[str, Callable[[], Instrument]] = {
            "meter": partial(open_meter, wiring.meter, clock, wiring.ljm),
            "supply": partial(open_supply, wiring.supply, clock),
            "trigger": partial(open_trigger, wiring.trigger, clock, wiring.ljm),
        }
        if testbed.supply.model == MANUAL_SUPPLY:
            del instruments["supply"]
        if not testbed.has_bench:
            instruments.clear()
        sound = [findings.check(role, partial(_identify, way)) for role, way in instruments.items()]
        for mote in testbed.motes:
            link = SerialLink(mote.port, board.uart_baud, clock)
            sound.append(findings.check("port", partial(_open, link, f"{mote.port}, {mote.label}")))
    return all(sound)


def _identify(open_instrument: Callable[[], Instrument]) -> str:
    with closing(open_instrument()) as instrument:
        return instrument.identity


def _open(link: SerialLink, description: str) -> str:
    with closing(link):
        link.open()
    return description
