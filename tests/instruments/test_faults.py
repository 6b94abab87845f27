"""No fault ends in a record, and the record after it is good."""

import time
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motebench_instruments.ds1000z.twin import DS1000ZTwin
from motebench_instruments.errors import BadRecord, InstrumentError, LinkLost, NoTrigger, Overload
from motebench_instruments.interfaces import Acquisition
from motebench_instruments.registry import METERS, open_meter
from motebench_instruments.virtual import FAULTS
from motebench_instruments.virtual.scpi import ScpiTwin
from support.circuit import bench, take, window_charge

WANTED = Acquisition(0.03, 0.06, samples=2000)
SCPI_METERS = [name for name, model in METERS.items() if issubclass(model.twin(), ScpiTwin)]
EXPECTED = {
    "overload": Overload,
    "no_trigger": NoTrigger,
    "stuck_marker": NoTrigger,
    "timeout": LinkLost,
    "late_reply": LinkLost,
    "dropped_connection": LinkLost,
}
CASES = [
    pytest.param(name, options, fault, id=f"{name}{'-rs232' * bool(options)}-{fault}")
    for name, options in [*((name, {}) for name in METERS), ("34401a", {"link": "rs232"})]
    for fault in sorted(METERS[name].twin().faults)
]


def assert_good_record(b):
    b.circuit.burst = [(0.05, 0.02)]
    assert window_charge(take(b, WANTED), 0.05, jitter_s=5e-4) == pytest.approx(1e-3, rel=0.005)


@pytest.mark.parametrize(("model", "options", "fault"), CASES)
def test_fault_spoils_one_record(model, options, fault):
    with bench(model, systematic_errors=False, options=options) as b:
        assert_good_record(b)
        b.rack.inject(fault)
        with pytest.raises(EXPECTED.get(fault, BadRecord)):
            take(b, WANTED)
        assert_good_record(b)


@pytest.mark.parametrize("model", METERS)
def test_a_fault_of_the_marker_waits_for_a_record_that_needs_it(model):
    with bench(model, systematic_errors=False) as b:
        b.rack.inject("no_trigger")
        take(b, Acquisition(0.03, 0.01, on_marker=False, samples=1000))
        with pytest.raises(NoTrigger):
            take(b, WANTED)
        assert_good_record(b)


def test_a_preamble_that_contradicts_the_settings_is_refused(monkeypatch):
    monkeypatch.setattr(DS1000ZTwin, "_scaling", lambda twin: (0.01, -91))
    with bench("ds1000z") as b, pytest.raises(BadRecord, match="not scaled as"):
        take(b, WANTED)


def test_every_fault_is_described_and_belongs_to_a_twin():
    assert {case.values[2] for case in CASES} | {"current_limit"} == set(FAULTS)


def test_a_fault_that_does_not_apply_is_refused():
    with bench("t7") as b, pytest.raises(InstrumentError, match=r"its faults are .*gap"):
        b.rack.inject("screen_points")


def test_a_time_out_passes_on_the_clock(monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("something really slept"))
    with bench("infiniivision", options={"timeout_s": 600}) as b:
        b.rack.inject("timeout")
        with pytest.raises(LinkLost):
            take(b, WANTED)
        assert 600 < b.circuit.time < 602


@pytest.mark.parametrize("model", SCPI_METERS)
def test_a_reply_left_by_a_crashed_program_is_skipped(model):
    with bench(model, systematic_errors=False) as b:
        b.rack.inject("late_reply")
        with pytest.raises(LinkLost):
            take(b, WANTED)
        b.meter = open_meter(b.rack.meter, b.circuit)
        assert_good_record(b)
        b.meter.close()


@pytest.mark.parametrize("model", METERS)
def test_a_record_that_was_never_fetched_is_abandoned(model):
    with bench(model, systematic_errors=False) as b:
        b.meter.configure(WANTED)
        b.meter.arm()
        assert_good_record(b)


def test_a_labjack_that_cannot_keep_up_is_slowed_down():
    with bench("t7") as b:
        b.rack.inject("scan_overlap")
        with pytest.raises(BadRecord, match="SCAN_OVERLAP"):
            take(b, Acquisition(0.03, 0.02))
        assert take(b, Acquisition(0.03, 0.02)).step_s == pytest.approx(40e-6)


REPLY_COUNTS = {}
NONSENSE = st.one_of(
    st.binary(max_size=24),
    st.sampled_from(
        [
            b"",
            b"0",
            b"-1",
            b"nan",
            b"1e-400",
            b"1e30",
            b"9.91E37",
            b"#",
            b"#0",
            b"#10",
            b"#9999999999",
        ]
    ),
    st.lists(
        st.sampled_from([b"0", b"1", b"3", b"-1", b"1e37", b"1e-320"]), min_size=10, max_size=10
    ).map(b",".join),
)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", SCPI_METERS)
@settings(max_examples=60)
@given(turn=st.integers(0, 10_000), nonsense=NONSENSE, how=st.sampled_from(["all", "field", "cut"]))
def test_a_malformed_reply_raises_nothing_but_instrument_error(model, turn, nonsense, how):
    def spoil(reply):
        if how == "cut":
            return reply[: turn % len(reply)] + b"\n"
        separator = b";" if b";" in reply else b","
        fields = reply[:-1].split(separator) if how == "field" else [b""]
        fields[turn // 100 % len(fields)] = nonsense
        return separator.join(fields) + b"\n"

    def session(spoiled_turn):
        replies = 0
        receive = ScpiTwin.receive

        def tamper(twin, *arguments):
            nonlocal replies
            reply = receive(twin, *arguments)
            replies += bool(reply)
            return spoil(reply) if reply and replies - 1 == spoiled_turn else reply

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(ScpiTwin, "receive", tamper)
            with bench(model) as b:
                assert len(take(b, Acquisition(0.03, 0.02, samples=1000)).current_a)
                b.supply.voltage()
        return replies

    if model not in REPLY_COUNTS:
        REPLY_COUNTS[model] = session(spoiled_turn=None)
    with suppress(InstrumentError):
        session(turn % REPLY_COUNTS[model])
