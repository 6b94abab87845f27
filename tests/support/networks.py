"""Small networks, one replicate at a time or as whole experiments."""

import struct
from contextlib import closing

from motebench.boards import load_board
from motebench.firmware import build
from motebench.network.fleet import EmulatedFleet
from motebench.network.replicate import NetworkJob, record
from motebench.network.scenarios import find_scenario
from motebench.network.topology import Topology
from motebench.tasks import complete_levels
from motebench.testbed.spec import Testbed
from support.runs import write

# A base station beside a line of five motes, whose landmark is mote 3.
LINE = "positions = [[0, 1]]\ngrid = [1, 5]\nspacing_m = 0.5\nreach_m = 0.5"


def network_file(folder, scenario, factors, topology="", captures=3):
    text = f"""\
[protocol]
captures = {captures}
{"[topology]" if topology else ""}
{topology}
[[points]]
targets = "mica2-tinysec"
tasks = "network.{scenario}"
factors = {{ {factors} }}
"""
    return write(folder, text, f"{scenario}.toml")


def one_replicate(name, topology=None, seed=1, **given):
    scenario = find_scenario(f"network.{name}")
    levels = complete_levels(scenario, given)
    image = build(scenario.target, scenario.code(levels))
    site = topology and Topology.model_validate(topology)
    job = NetworkJob(Testbed(), scenario.name, levels, site, seed, image, load_board("mica2"))
    with closing(EmulatedFleet()) as fleet:
        return record(fleet, job)


def frames_in(pcap):
    """(time, sender, the bytes after the sync word), read by the pcap specification."""
    assert struct.unpack_from("<IHH", pcap) == (0xA1B23C4D, 2, 4)
    at = 24
    while at < len(pcap):
        seconds, nanoseconds, size, _ = struct.unpack_from("<4I", pcap, at)
        packet, at = pcap[at + 16 : at + 16 + size], at + 16 + size
        if packet[3:5] == b"\x33\xcc":
            yield seconds + nanoseconds / 1e9, int.from_bytes(packet[:2]), packet[5:]
