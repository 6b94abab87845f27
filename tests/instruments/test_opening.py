"""The registry, options, the supply, trigger lines, and what is left behind on closing."""

import socket
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest
import serial

from motebench_instruments.agilent_34401a import twin as agilent
from motebench_instruments.errors import BadRecord, InstrumentError
from motebench_instruments.interfaces import Acquisition, Connection
from motebench_instruments.registry import (
    METERS,
    meter_models,
    open_meter,
    open_supply,
    open_trigger,
)
from motebench_instruments.virtual import VirtualRack
from support.circuit import Circuit, bench, take


def test_listing_the_models_imports_no_driver():
    code = (
        "import sys; from motebench_instruments.registry import meter_models; meter_models();"
        "print(sorted({'numpy', 'pyvisa'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_users_driver_plugs_in_by_entry_point(tmp_path, monkeypatch):
    (tmp_path / "own_meter.py").write_text("def make(connection, clock): return connection.address")
    (info := tmp_path / "own_meter-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: own-meter\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[motebench.meters]\nown = own_meter:make\nbroken = own_meter:missing\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert set(meter_models()) == {*METERS, "own", "broken"}
    assert open_meter(Connection("own", "here"), Circuit()) == "here"
    with pytest.raises(InstrumentError, match=r"own_meter:missing .* cannot be loaded"):
        open_meter(Connection("broken", "here"), Circuit())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model": "34410a"}, "unknown meter model '34410a'; the models are .*34401a"),
        ({"model": "34465a"}, "is 'HEWLETT-PACKARD,34401A.*where the 34465A was expected"),
        ({"model": "ds1000z"}, "give shunt_ohm"),
        ({"shunt_ohm": -1.0}, "above zero"),
        ({"address": "no such thing"}, "cannot open the 34401A at no such thing"),
        ({"options": {"npcl": 1}}, "no option 'npcl'; its options are .*nplc"),
        ({"options": {"nplc": "1;*RST"}}, "must be one of 0.02, 0.2, 1, 10, 100"),
        ({"options": {"nplc": True}}, "must be one of"),
        ({"options": {"timeout_s": "long"}}, "must be a number from"),
    ],
)
def test_a_bad_connection_is_refused_with_its_cause(changes, message):
    circuit = Circuit()
    with VirtualRack("34401a", circuit, circuit, 1) as rack:
        with pytest.raises(InstrumentError, match=message) as caught:
            open_meter(replace(rack.meter, **changes), circuit)
        assert not isinstance(caught.value, BadRecord)


def test_an_instrument_that_is_switched_off_is_named():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"TCPIP0::127.0.0.1::{unheard.getsockname()[1]}::SOCKET"
        with pytest.raises(InstrumentError, match=r"E3631A .* check its power, cable and address"):
            open_supply(Connection("e3631a", address), Circuit())


@pytest.mark.parametrize("link", ["gpib", "rs232"])
@pytest.mark.parametrize("line_hz", [50, 60])
def test_the_34401a_driver_finds_the_mains_frequency(link, line_hz):
    circuit = Circuit()
    with VirtualRack(
        "34401a", circuit, circuit, 1, options={"line_hz": line_hz, "link": link}
    ) as rack:
        connection = replace(rack.meter, options={"nplc": 1, "link": link})
        with closing(open_meter(connection, circuit)) as meter:
            assert meter.shortest_step_s == 1 / line_hz


@pytest.mark.parametrize("model", ["34401a", "34465a", "34461a", "dmm6500"])
def test_closing_an_armed_multimeter_takes_its_burden_away(model):
    with bench(model) as b:
        b.meter.configure(Acquisition(50e-6, 0.1))
        b.meter.arm()
        assert b.rack.true_burden_ohm > 4
        b.meter.close()
        assert b.rack.true_burden_ohm < 1


def test_closing_hands_the_34401a_back_to_its_panel(monkeypatch):
    twins = []
    monkeypatch.setattr(agilent.Agilent34401ATwin, "connected", lambda twin: twins.append(twin))
    with bench("34401a", options={"link": "rs232"}):
        assert (twins[0].remote, twins[0]["DISP"]) == (True, False)
    assert (twins[0].remote, twins[0]["DISP"]) == (False, True)


def test_the_supply_reads_within_its_tolerance_and_ends_switched_off():
    shares = []
    for seed in range(30):
        with bench("t7", seed) as b:
            reading = b.supply.voltage()
            assert b.circuit.volts == b.rack.true_supply_v != 3.0
            shares.append(abs(reading.volts - b.circuit.volts) / reading.tolerance_v)
        assert b.circuit.volts == 0
    assert 0.6 < max(shares) <= 1


def test_the_supply_reports_its_current_limit_and_its_ratings():
    with bench("t7") as b:
        b.rack.inject("current_limit")
        with pytest.raises(InstrumentError, match="current limit"):
            b.supply.voltage()
        with pytest.raises(InstrumentError, match=r"up to 6.18 V"):
            b.supply.switch_on(7, 0.1)
        b.supply.switch_off()
        with pytest.raises(InstrumentError, match="output is off"):
            b.supply.voltage()


def test_a_supply_that_cannot_be_switched_off_says_so():
    circuit = Circuit()
    with VirtualRack("t7", circuit, circuit, 1, ports={}) as rack:
        supply = open_supply(rack.supply, circuit)
        supply.switch_on(3, 0.1)
    with pytest.raises(InstrumentError, match="may still be on"):
        supply.close()


def test_a_rack_is_served_on_the_chosen_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InstrumentError, match=f"cannot listen on port {port}"):
            VirtualRack("34465a", Circuit(), Circuit(), 1, ports={"supply": port})
    with bench("34465a", ports={"meter": port}) as b:
        assert b.rack.meter.address == f"TCPIP0::127.0.0.1::{port}::SOCKET"
        assert take(b, Acquisition(0.03, 0.005)).current_a.mean() == pytest.approx(0.02, rel=0.01)


@pytest.mark.parametrize(
    ("options", "line", "during"),
    [({}, "rts", True), ({"line": "DTR", "inverted": True}, "dtr", False)],
)
def test_a_serial_control_line_pulses_once(monkeypatch, options, line, during):
    port, clock, seen = serial.serial_for_url("loop://", do_not_open=True), Circuit(), []
    monkeypatch.setattr(serial, "serial_for_url", lambda *_, **__: port)
    clock.sleep = lambda _: seen.append(getattr(port, line))
    with closing(open_trigger(Connection("serial", "loop://", options=options), clock)) as trigger:
        assert getattr(port, line) != during
        trigger.pulse()
        assert (seen, getattr(port, line)) == ([during], not during)
    assert not port.is_open


def test_a_missing_serial_port_is_named(tmp_path):
    with pytest.raises(InstrumentError, match="ttyNone"):
        open_trigger(Connection("serial", str(tmp_path / "ttyNone")), Circuit())
