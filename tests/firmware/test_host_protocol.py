from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motebench.firmware import TARGETS, build
from motebench.mote import GarbledFrame, Mote, MoteReset, MoteSilent, Refused
from motebench.mote.emulated import EmulatedLink, NetworkClock, boot
from motebench.mote.protocol import MAX_FIELD_BYTES, MAX_FIELDS, Decoder, Message, encode
from motebench.tasks import complete_levels, find_task, task_names
from motebench.tasks.model import EMPTY_CALL, FIRST_COMPUTE_TASK, Call, Code

ECHO = """
#include "task.h"
static mb_fields kept;
static bool prepare(const mb_fields *input) { kept = *input; return true; }
static void run(void) { volatile uint8_t room[100]; room[kept.count] = 1; }
static void finish(mb_fields *output) { *output = kept; }
const mb_task mb_tasks[] = {{prepare, run, finish}};
const uint8_t mb_task_count = 1;
"""
SYSTEM_TASKS = [
    (target, name)
    for target in TARGETS
    for name in task_names(target)
    if name.split(".")[0] in ("radio", "light", "sht11")
]


@pytest.fixture(scope="module", params=TARGETS)
def image(request, tmp_path_factory):
    source = tmp_path_factory.mktemp("echo") / "echo.c"
    source.write_text(ECHO)
    return build(request.param, Code("echo", (source,)))


def pulse(network, node, wait_s=0.3):
    for level, seconds in ((True, 0.001), (False, 0.001), (True, wait_s)):
        node.drive(node.board.trigger_pin, level)
        network.run(seconds)


@given(st.binary(), st.binary(), st.integers(1, 9))
def test_a_frame_is_found_after_any_noise_in_any_pieces(noise, data, piece):
    message, decoder = Message(0x7E, 0x7D, data), Decoder()
    stream = noise + encode(message)
    pieces = (stream[at : at + piece] for at in range(0, len(stream), piece))
    assert [found for each in pieces for found in decoder.feed(each)][-1] == message


def test_fields_come_back_whole_through_noise(image):
    random = Random(1)
    with boot(image) as (_, (node,), (mote,)):
        for sizes in ([], [0, 1, 0], [MAX_FIELD_BYTES], [79] * (MAX_FIELDS - 1) + [87]):
            node.uart_write(random.randbytes(random.choice([3, 900])))
            fields = tuple(bytes(random.choices(b"\x7e\x7d\0\xff", k=size)) for size in sizes)
            assert mote.execute(Call(FIRST_COMPUTE_TASK, fields)).fields == fields
        assert mote.hello().image_id == image.image_id


@pytest.mark.parametrize("inverted", [False, True])
def test_the_first_edge_runs_the_task_and_the_second_brings_the_reply(image, inverted):
    with boot(image) as (network, (node,), (mote,)):
        mote.arm(EMPTY_CALL, 1000, inverted_marker=inverted)
        node.start_trace(node.board.marker_pin)
        before = node.active_cycles
        network.run(0.5)
        assert node.active_cycles - before < 0.01 * TARGETS[image.target].clock_hz
        pulse(network, node)
        with pytest.raises(MoteSilent):
            mote.collect(0.2)
        pulse(network, node)
        reply, trace = mote.collect(1), node.take_trace()
        assert list(trace.edge_levels) == [not inverted, inverted]
        start_s, end_s = trace.edge_times_s
        assert reply.duration_s == pytest.approx(end_s - start_s, abs=reply.tick_s + 5e-6)


def test_an_early_second_edge_is_remembered(image):
    with boot(image) as (network, (node,), (mote,)):
        mote.arm(Call(FIRST_COMPUTE_TASK), 65535)
        pulse(network, node, 0.26)
        pulse(network, node, 0)
        assert mote.collect(2).duration_s > 0.27


def test_the_stack_is_counted_from_the_loop(image):
    with boot(image) as (_, _, (mote,)):
        empty = mote.execute(EMPTY_CALL).stack_bytes
        assert empty <= 4
        assert 98 <= mote.execute(Call(FIRST_COMPUTE_TASK)).stack_bytes - empty <= 106


def test_a_reset_is_reported(image):
    with boot(image) as (_, (node,), (mote,)):
        mote.arm(EMPTY_CALL)
        node.reset()
        with pytest.raises(MoteReset):
            mote.collect(5)
        assert mote.execute(EMPTY_CALL).fields == ()


def test_a_damaged_reply_is_a_fault_and_a_lost_request_is_repeated(image):
    class BadLine(EmulatedLink):
        damages, writes = False, 0

        def write(self, data):
            self.writes += 1
            if self.writes > 1:
                super().write(data)

        def read(self, timeout_s):
            data = super().read(timeout_s)
            return data.replace(b"Z", b"z") if self.damages else data

    with boot(image) as (network, (node,), _):
        line = BadLine(network, node)
        mote = Mote(line, NetworkClock(network))
        mote.start(Call(FIRST_COMPUTE_TASK, (b"Z" * 50,)))
        line.damages = True
        with pytest.raises(GarbledFrame):
            mote.collect(1)


def test_a_long_request_reaches_a_mote_that_buffers_little(image):
    class SmallBuffer(EmulatedLink):
        """Keeps 128 of the bytes that come within 16 ms."""

        room, emptied_s = 0, -1.0

        def write(self, data):
            if network.now - self.emptied_s > 0.016:
                self.room, self.emptied_s = 128, network.now
            super().write(data[: self.room])
            self.room = max(self.room - len(data), 0)

    with boot(image) as (network, (node,), (direct,)):
        call = Call(FIRST_COMPUTE_TASK, (bytes(range(200)),))
        mote = Mote(SmallBuffer(network, node), NetworkClock(network))
        assert mote.execute(call).fields == direct.execute(call).fields != ()


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (Call(FIRST_COMPUTE_TASK + 1), "does not hold that task"),
        (Call(0x20), "does not hold that task"),
        (Call(0, (b"x",)), "does not take that input"),
        (Call(0, (bytes(MAX_FIELD_BYTES + 1),)), "at most 640 bytes"),
    ],
)
def test_a_refusal_gives_its_reason(image, call, reason):
    with boot(image) as (_, _, (mote,)):
        with pytest.raises(Refused, match=reason):
            mote.execute(call)
        assert mote.execute(EMPTY_CALL).fields == ()


@pytest.mark.parametrize(("target", "name"), SYSTEM_TASKS)
def test_a_system_task_passes_its_own_check_twice_running(target, name):
    task, random = find_task(name, target), Random(2)
    levels = complete_levels(task, {})
    with boot(build(target, task.code(levels)), 2) as (_, _, (mote, peer)):
        for seed in (1, 2):
            abandoned, trial = task.trial(levels, random), task.trial(levels, random)
            if trial.peer_call:
                peer.start(abandoned.peer_call)
                peer.start(trial.peer_call)
            reply = mote.execute(trial.call, seed=seed, timeout_s=5)
            peer_output = peer.collect(5).fields if trial.peer_call else ()
            task.check(levels, trial, 1, reply.fields, peer_output)
            assert reply.duration_s > 0
