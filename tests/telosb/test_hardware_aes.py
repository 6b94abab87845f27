from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motebench.errors import CaptureFault, MotebenchError, WrongOutput
from motebench.firmware import build
from motebench.mote.emulated import boot
from motebench.tasks import NotOnTarget, complete_levels, find_task
from motebench.tasks.hardware_aes import sealed_frame
from motebench.tasks.model import FIRST_COMPUTE_TASK, Call, Trial
from support.telosb import CONTIKI, TARGETS, TINYOS, measure, run_trial

ENGINES = next(f.allowed for f in find_task("frame.send", TINYOS).factors if f.name == "engine")


def frame_image(target, engine):
    task = find_task("frame.send", target)
    return build(target, task.code(complete_levels(task, {"engine": engine})))


@pytest.mark.parametrize("target", TARGETS)
def test_the_radio_gives_fips_197s_answer(target):
    key, block = bytes(range(16)), bytes.fromhex("00112233445566778899aabbccddeeff")
    with boot(build(target, find_task("aes128-cc2420.encrypt", target).code({}))) as (_, _, motes):
        for task_id in (FIRST_COMPUTE_TASK, FIRST_COMPUTE_TASK + 1):
            reply = motes[0].execute(Call(task_id, (key, block)))
            assert reply.fields[0].hex() == "69c4e0d86a7b0430d8cdb78070b4c55a"


def test_the_spi_clock_sets_the_cost_of_a_block():
    tinyos, contiki = (measure(each, "aes128-cc2420.encrypt", repeat=20) for each in TARGETS)
    transferred_bits = 8 * 2 * (2 + 16)
    assert tinyos.duration_s / 20 > transferred_bits / 524_288
    assert transferred_bits / 1.95e6 < contiki.duration_s / 20 < tinyos.duration_s / 20 / 2


@pytest.mark.parametrize("engine", ["c", "radio"])
def test_a_frame_is_rfc_3610s_first_packet(engine):
    key, nonce = bytes(range(0xC0, 0xD0)), bytes.fromhex("00000003020100a0a1a2a3a4a5")
    send = Call(FIRST_COMPUTE_TASK, (key, nonce, bytes(range(31)), bytes([8, 8])))
    trial = Trial(send, Call(FIRST_COMPUTE_TASK + 1, (bytes(range(8)),)))
    assert run_trial(frame_image(CONTIKI, engine), trial).peer_fields[0].hex() == (
        "0001020304050607588c979a61c663d2f066d0c2c0f989806d5f6b61dac38417e8d12cfdf926e0"
    )


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=8)
@given(
    target=st.sampled_from(TARGETS),
    payload=st.integers(0, 95),
    security=st.sampled_from(["none", "auth", "ae"]),
    tag=st.sampled_from([4, 8, 16]),
)
def test_every_engine_sends_the_portable_ccms_frame(engine, target, payload, security, tag):
    window = measure(
        target, "frame.send", engine=engine, payload=payload, security=security, tag=tag
    )
    assert len(window.peer_fields[0]) == 9 + payload + (0 if security == "none" else 5 + tag)
    assert window.after_a == pytest.approx(window.idle_a, rel=0.02)


@pytest.mark.parametrize("target", TARGETS)
def test_the_radios_engine_saves_energy_on_a_frame(target):
    plain = measure(target, "frame.send", security="none")
    radio, software = (measure(target, "frame.send", engine=name) for name in ("radio", "c"))
    assert plain.net_j < radio.net_j < software.net_j


def test_a_changed_or_missing_frame_fails_the_check():
    task = find_task("frame.send", TINYOS)
    levels = complete_levels(task, {})
    trial = task.trial(levels, Random(0))
    frame = sealed_frame(trial.call)
    with pytest.raises(WrongOutput):
        task.check(levels, trial, 1, (), (frame[:-1] + bytes([frame[-1] ^ 1]),))
    with pytest.raises(CaptureFault):
        task.check(levels, trial, 1, (), ())


def test_a_frame_too_long_for_its_tag_is_refused():
    task = find_task("frame.send", TINYOS)
    with pytest.raises(MotebenchError, match="at most 95"):
        task.code(complete_levels(task, {"payload": 96, "tag": 16}))


def test_the_mica2_has_no_such_radio():
    with pytest.raises(NotOnTarget):
        find_task("aes128-cc2420.encrypt", "mica2-tinysec")
