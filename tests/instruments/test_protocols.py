"""Drivers against transcripts, and twins against a plain PyVISA client: each without the other."""

import os
import struct
import termios
import threading
from contextlib import closing, contextmanager, suppress

import pytest
import pyvisa

from motebench_instruments.agilent_34401a.twin import Agilent34401ATwin
from motebench_instruments.errors import InstrumentError
from motebench_instruments.interfaces import Acquisition, Connection
from motebench_instruments.registry import open_meter, open_supply
from motebench_instruments.virtual import VirtualRack
from motebench_instruments.virtual.probe import Probe
from motebench_instruments.virtual.server import LockstepServer
from support.circuit import Circuit

NO_ERROR = ("SYST:ERR?", '+0,"No error"')
RESET = [("*RST", None), ("*OPC?", "1"), NO_ERROR]


class Script:
    """Expects exactly these messages, and gives these replies."""

    def __init__(self, steps):
        self.steps = list(steps)

    def connected(self):
        pass

    def receive(self, data, _patience_s):
        message, reply = self.steps.pop(0)
        assert data == message.encode() + b"\n"
        if reply is None:
            return b""
        return (reply if isinstance(reply, bytes) else reply.encode()) + b"\n"


@contextmanager
def scripted(identity, *steps):
    script = Script([("*IDN?", identity), ("*CLS", None), ("*ESE?", "0"), *steps])
    with closing(LockstepServer(script)) as server:
        yield server.address
    assert not script.steps


def setting(commands, reply):
    queries = ";".join(command.split()[0] + "?" for command in commands.split(";"))
    return [(commands, None), NO_ERROR, (queries, reply)]


def test_e3631a_sets_both_limits_before_it_switches_on():
    with (
        scripted(
            "HEWLETT-PACKARD,E3631A,0,2.1-5.0-1.0",
            *RESET,
            *setting(":INST:NSEL 1;:CURR 0.1;:VOLT 3", "+1;+1.00000000E-01;+3.00000000E+00"),
            *setting(":OUTP 1", "1"),
            NO_ERROR,
            (":INST:NSEL?;:CURR?;:VOLT?;:OUTP?", "+1;+1.00000000E-01;+3.00000000E+00;1"),
            (":STAT:QUES:INST:ISUM1:COND?", "+2"),
            (":MEAS:VOLT?", "+3.00012300E+00"),
            *setting(":OUTP 0", "0"),
        ) as address,
        closing(open_supply(Connection("e3631a", address), Circuit())) as supply,
    ):
        supply.switch_on(3, 0.1)
        assert supply.voltage().volts == 3.000123


def test_e3631a_stays_off_if_its_voltage_is_not_as_set():
    with scripted(
        "HEWLETT-PACKARD,E3631A,0,2.1-5.0-1.0",
        *RESET,
        *setting(":INST:NSEL 1;:CURR 0.1;:VOLT 3", "+1;+1.00000000E-01;+5.00000000E+00"),
        *setting(":OUTP 0", "0"),
    ) as address:
        supply = open_supply(Connection("e3631a", address), Circuit())
        with closing(supply), pytest.raises(InstrumentError, match="was sent VOLT 3, but has"):
            supply.switch_on(3, 0.1)


def test_34401a_transcript():
    held = ":CURR:DC:RANG?;:CURR:DC:RANG:AUTO?;:FUNC?;:ZERO:AUTO?;:DISP?;:TRIG:DEL?;:TRIG:COUN?"
    with scripted(
        "HEWLETT-PACKARD,34401A,0,11-5-2",
        *RESET,
        *setting(':CURR:DC:RANG 3;:CURR:DC:RANG:AUTO 0;:FUNC "CURR"', '+3.0E+00;0;"CURR"'),
        *setting(":ZERO:AUTO 0;:DISP 0;:TRIG:DEL 0;:TRIG:COUN 1", "0;0;+0.0E+00;+1.0E+00"),
        *setting(':CURR:DC:RANG 0.1;:CURR:DC:RANG:AUTO 0;:FUNC "CURR"', '+1.0E-01;0;"CURR"'),
        *setting(":CURR:DC:NPLC 0.02", "+2.0E-02"),
        *setting(":TRIG:SOUR EXT", "EXT"),
        *setting(":SAMP:COUN 3", "+3.0E+00"),
        ("INIT", None),
        ("FETC?", "+2.10000000E-02,+1.23456789E-03,-4.00000000E-06"),
        NO_ERROR,
        (
            f"{held};:CURR:DC:NPLC?;:TRIG:SOUR?;:SAMP:COUN?",
            '+1.0E-01;0;"CURR";0;0;+0.0E+00;+1.0E+00;+2.0E-02;EXT;+3.0E+00',
        ),
        (":CURR:DC:RANG 3;:TRIG:SOUR IMM;:SAMP:COUN 1;:ZERO:AUTO 1;:DISP 1", None),
        NO_ERROR,
    ) as address:
        connection = Connection("34401a", address, options={"line_hz": 60})
        with closing(open_meter(connection, Circuit())) as meter:
            assert meter.configure(Acquisition(0.03, 0.001)) == meter.configure(
                Acquisition(0.03, 0.0009)
            )
            meter.arm()
            assert list(meter.fetch().current_a) == pytest.approx([0.021, 1.23456789e-3, -4e-6])


def test_infiniivision_transcript():
    def channel(number, scale, offset):
        values = [
            "DISP 1",
            "PROB 1",
            "COUP DC",
            "BWL 1",
            "INV 0",
            f"SCAL {scale}",
            f"OFFS {offset}",
        ]
        return ";".join(f":CHAN{number}:{value}" for value in values)

    groups = [
        channel(2, 1, 2),
        ":TRIG:MODE EDGE;:TRIG:SWE NORM;:TRIG:EDGE:SOUR CHAN2;:TRIG:EDGE:SLOP POS;"
        ":TRIG:EDGE:LEV 1.5;:TIM:MODE MAIN;:TIM:REF CENT;:ACQ:TYPE HRES;"
        ":WAV:FORM WORD;:WAV:UNS 1;:WAV:BYT LSBF;:WAV:POIN:MODE NORM",
        channel(1, 0.025, 0.0912),
        ":TIM:SCAL 0.001;:TIM:POS 0.0048",
    ]

    def echoed(commands):
        return setting(commands, ";".join(each.split()[1] for each in commands.split(";")))

    def waveform(number, scaling, codes):
        return [
            (
                f":WAV:SOUR CHAN{number};POIN 1000;PRE?",
                f"+1,+3,+1000,+1,+1E-05,-2E-04,+0,{scaling}",
            ),
            (":WAV:DATA?", b"#800002000" + struct.pack("<1000H", *codes)),
        ]

    script = scripted(
        "KEYSIGHT TECHNOLOGIES,DSO-X 3024T,MY00000000,07.30",
        *RESET,
        *(step for group in groups for step in echoed(group)),
        (":STOP;*OPC?;:AER?", "1;+0"),
        (":SING", None),
        (":AER?", "+0"),
        (":AER?", "+1"),
        (":OPER:COND?", "+4136"),
        (":OPER:COND?", "+4128"),
        *echoed(";".join(groups))[1:],
        *waveform(1, "+3E-06,+9E-02,+32768", [0x8A0A] * 1000),  # line feeds in the payload
        *waveform(2, "+1.2E-04,+2,+32768", [0x4000] * 20 + [0xA000] * 500 + [0x4000] * 480),
        NO_ERROR,
        (":TRIG:SWE AUTO;:RUN", None),
        NO_ERROR,
    )
    with script as address:
        connection = Connection("infiniivision", address, shunt_ohm=5.0)
        with closing(open_meter(connection, Circuit())) as meter:
            meter.configure(Acquisition(0.03, 0.009, samples=1000))
            meter.arm()
            record = meter.fetch()
    assert record.current_a == pytest.approx((0x0A0A * 3e-6 + 0.09) / 5)
    assert (record.marker.argmax(), record.marker.sum()) == (20, 500)
    assert (record.start_s, record.step_s) == (-2e-4, 1e-5)


def test_a_dmm6500_in_another_command_set_is_refused():
    identity = "KEITHLEY INSTRUMENTS,MODEL DMM6500,04000000,1.7.12b"
    with (
        scripted(identity, ("*LANG?", "TSP")) as address,
        pytest.raises(InstrumentError, match="TSP"),
    ):
        open_meter(Connection("dmm6500", address), Circuit())


@contextmanager
def client(model, **options):
    circuit = Circuit()
    circuit.set_power(3.0)
    with VirtualRack(model, circuit, circuit, 1, False, options=options, ports={}) as rack:
        manager = pyvisa.ResourceManager("@py")
        with manager.open_resource(
            rack.meter.address, read_termination="\n", write_termination="\n", timeout=20_000
        ) as resource:
            yield resource


@pytest.mark.parametrize(
    ("model", "message", "reply"),
    [
        ("34401a", "FUNC?;:VOLT:NPLC?;RANG:AUTO?;:ZERO:AUTO?", '"VOLT";+1.00000000E+01;1;1'),
        ("34401a", "sense:current:dc:range 0.05;*CLS;RANGE?;rang:auto?", "+1.00000000E-01;0"),
        ("34401a", "TRIG:SOUR EXTERNAL;:CONF:CURR:DC 0.1;:TRIG:SOUR?", "IMM"),
        ("34401a", "SAMP:COUN? MAX", "+50000"),
        ("34401a", "SAMP:COUN 513;:INIT\nSYST:ERR?", '+531,"Insufficient memory"'),
        ("34401a", "SYST:REM\nSYST:ERR?", '+514,"Command allowed only with RS-232"'),
        ("34401a", "FETC?\nSYST:ERR?", '-230,"Data stale"'),
        ("34401a", "TRIGG:SOUR?\n*RST\nSYST:ERR?", '-113,"Undefined header"'),
        ("34401a", "CURR:RANG 4\nSYST:ERR?;ERR?", '-222,"Data out of range";+0,"No error"'),
        ("34401a", "SAMP:COUN\nSYST:ERR?", '-109,"Missing parameter"'),
        ("34401a", "X\n" * 21 + "SYST:ERR?" + ";ERR?" * 19, '-350,"Queue overflow"'),
        ("34461a", "SAMP:SOUR TIM\nSYST:ERR?", '-113,"Undefined header"'),
        ("34465a", "TRIG:SLOP?;:FORM:BORD?", "NEG;NORM"),
        ("34465a", "SAMP:COUN 50000;:INIT;INIT\nSYST:ERR?", '-213,"INIT ignored"'),
        ("dmm6500", ":SYST:ERR?", '0,"No error;0;0 0"'),
        ("infiniivision", ":WAV:POIN?;FORM?;BYT?", "+1000;BYTE;MSBF"),
        ("tektronix", "ACQ:STATE?", ":ACQ:STATE 0"),
        ("tektronix", "SYST:ERR?\n*ESR?", "32"),
        ("ds1000z", ":CHAN2:DISP 1\n:STOP\n:ACQ:MDEP 6000\n:ACQ:MDEP?", "AUTO"),
        ("ds1000z", ":CHAN1:PROB 1;:CHAN1:COUP AC\n:CHAN1:COUP?", "DC"),
    ],
)
def test_twin_follows_its_manual(model, message, reply):
    with client(model) as instrument:
        assert instrument.query(message).endswith(reply)


def test_34401a_on_rs232_reads_only_in_remote_mode():
    with client("34401a", link="rs232") as meter:
        assert meter.query("READ?\nSYST:ERR?") == '+550,"Command not allowed in local"\r'
        reading = meter.query("SYST:REM;:CONF:CURR 0.01;:READ?")
        assert float(reading) == pytest.approx(20e-6, rel=0.01)


def test_pyvisa_decodes_the_34465a_twins_big_endian_block():
    with client("34465a") as meter:
        message = "CONF:CURR 1E-4;:SAMP:COUN 5;:FORM:DATA REAL,64;:READ?"
        readings = meter.query_binary_values(message, "d", is_big_endian=True)
        assert readings == pytest.approx([20e-6] * 5, rel=1e-3)


def test_34401a_through_a_serial_port():
    circuit, (far_end, port) = Circuit(), os.openpty()
    circuit.set_power(3.0)
    options = {"link": "rs232", "baud": 4800, "line_hz": 60}
    twin = Agilent34401ATwin(Probe(circuit, circuit, 1, False), options)

    def serve():
        with suppress(OSError):
            while data := os.read(far_end, 1000):
                os.write(far_end, twin.receive(data, 60))

    threading.Thread(target=serve, daemon=True).start()
    address = f"ASRL{os.ttyname(port)}::INSTR"
    connection = Connection("34401a", address, options={"baud": 4800, "line_hz": 60, "nplc": 1})
    with closing(open_meter(connection, circuit)) as meter:
        _, _, control_flags, _, speed, *_ = termios.tcgetattr(port)
        assert (speed, control_flags & termios.CSTOPB) == (termios.B4800, termios.CSTOPB)
        meter.configure(Acquisition(0.001, 0.1, on_marker=False))
        meter.arm()
        assert meter.fetch().current_a == pytest.approx(20e-6, rel=0.03)
    os.close(port)
    os.close(far_end)
