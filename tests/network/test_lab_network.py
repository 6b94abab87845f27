"""The path to real motes, with emulated ones behind pseudo-terminals."""

import pytest

from motebench.doctor.visit import examine
from motebench.errors import MotebenchError
from motebench.network.export import export_packets
from motebench.network.scenario import BYTE_TIME_S
from motebench.testbed.spec import Testbed
from support.lab import served
from support.networks import network_file
from support.runs import figure, run


def nodes_of(bench):
    tables = bench.tables()
    motes = [mote for mote in tables["motes"] if mote["role"] == "node"]
    return {"kind": "lab", "served_port": tables["served_port"], "motes": motes}


def test_nodes_are_flashed_and_give_the_figures_of_the_virtual_bench(tmp_path):
    factors = 'security = ["none", "ae"], hops = 4, packets = 12'
    path = network_file(tmp_path, "latency", factors, "grid = [1, 4]\nreach_m = 1", captures=2)
    with served(nodes=4) as bench:
        lab = run(path, tmp_path, **nodes_of(bench))
    assert not lab.manifest.failures
    assert (lab.manifest.source, lab.manifest.retries) == ("emulated", 0)
    virtual = figure(run(path, tmp_path), "hop_latency", security="ae").estimate.value
    measured = figure(lab, "hop_latency", security="ae").estimate.value
    assert measured == pytest.approx(virtual, abs=BYTE_TIME_S)
    with pytest.raises(MotebenchError, match="only the virtual bench records the air"):
        list(export_packets(lab, tmp_path, {}))


def test_a_testbed_says_which_nodes_it_lacks_and_what_it_cannot_run(tmp_path):
    motes = [{"board": "mica2", "role": "node", "id": n, "port": f"{tmp_path}/{n}"} for n in (0, 1)]
    with pytest.raises(MotebenchError, match="lacks motes 2, 3: each needs"):
        run(network_file(tmp_path, "throughput", "senders = 3"), tmp_path, kind="lab", motes=motes)
    findings = examine(Testbed.model_validate({"kind": "lab", "motes": motes}))
    assert sum("cannot open the serial port" in str(finding) for finding in findings) == 2
    metered = tmp_path / "metered.toml"
    metered.write_text('[[points]]\ntargets = "mica2-tinysec"\ntasks = "skipjack.encrypt"')
    with pytest.raises(MotebenchError, match="only network experiments"):
        run(metered, tmp_path, kind="lab", motes=motes)
