from dataclasses import replace
from random import Random

import pytest

from motebench.errors import MotebenchError
from motebench.tasks import tinysec
from motebench.tasks.reference import run_on_host
from motebench.tasks.tinysec import Packet, open_frame, seal_frame
from support.crypto import flipped

KEY = bytes(range(20))
PACKET = Packet(0x1234, 7, b"twenty-four payload byte", "ae", source=9, counter=3, group=0)


def opened_bytewise(scheme, key, frame):
    call = tinysec.open_call(key, frame, tinysec.OPEN_BYTEWISE)
    return tinysec.opened_packet(run_on_host(tinysec.find_scheme(scheme).code(), call))


@pytest.mark.parametrize("scheme", [name for name in tinysec.schemes() if "ocb2" not in name])
def test_every_size_opens_whole_and_byte_by_byte(scheme):
    random = Random(scheme)
    key = random.randbytes(tinysec.key_bytes(scheme))
    for size in range(30):
        security = "auth" if size % 5 == 0 else "ae"
        packet = replace(PACKET, payload=random.randbytes(size), security=security)
        frame = seal_frame(scheme, key, packet)
        if security == "auth" and scheme.startswith("cbc"):
            packet = replace(packet, source=0, counter=0)
        assert open_frame(scheme, key, frame) == packet
        assert opened_bytewise(scheme, key, frame) == replace(packet, counter=0)


@pytest.mark.parametrize("security", ["auth", "ae"])
@pytest.mark.parametrize("scheme", ["cbc-skipjack", "ccm-aes128"])
def test_every_one_bit_change_is_rejected(scheme, security):
    key = KEY[: tinysec.key_bytes(scheme)]
    frame = seal_frame(scheme, key, replace(PACKET, payload=b"abc", security=security))
    for bit in range(8 * len(frame)):
        assert opened_bytewise(scheme, key, flipped(frame, bit)) is None


def test_a_64_bit_key_is_an_80_bit_key_that_ends_in_zeros():
    short = seal_frame("cbc-skipjack", KEY[:16], PACKET)
    assert short == seal_frame("cbc-skipjack", KEY[:8] + bytes(2) + KEY[8:16] + bytes(2), PACKET)


@pytest.mark.parametrize("byte", [8, 9, 18, 19])
def test_all_80_bits_of_both_keys_count(byte):
    other = flipped(KEY, 8 * byte)
    assert seal_frame("cbc-skipjack", other, PACKET) != seal_frame("cbc-skipjack", KEY, PACKET)


def test_a_key_of_another_size_is_refused():
    with pytest.raises(MotebenchError, match="refuses"):
        seal_frame("cbc-skipjack", KEY[:18], PACKET)


def test_an_oversized_payload_is_refused():
    with pytest.raises(MotebenchError, match="at most 29 bytes"):
        seal_frame("cbc-skipjack", KEY, replace(PACKET, payload=bytes(30)))


@pytest.mark.parametrize(
    ("scheme", "security", "uses_counter"),
    [("cbc-aes128", "ae", True), ("cbc-aes128", "auth", False), ("gcm-aes128", "auth", True)],
)
def test_sealing_stops_when_the_counter_is_used_up(scheme, security, uses_counter):
    packet = replace(PACKET, counter=0xFFFE, security=security)
    call = tinysec.seal_call(bytes(tinysec.key_bytes(scheme)), packet)
    code = tinysec.find_scheme(scheme).code()
    (last,), (next_one,) = run_on_host(code, call, repeat=2), run_on_host(code, call, repeat=3)
    assert (last[4:6] == b"\xff\xff") == uses_counter
    assert (next_one == b"") == uses_counter


def test_a_key_admits_no_plain_frame_and_no_key_admits_no_other():
    plain = seal_frame("cbc-skipjack", b"", replace(PACKET, security="none"))
    assert open_frame("cbc-skipjack", KEY, plain).security == "none"
    assert opened_bytewise("cbc-skipjack", KEY, plain) is None
    assert opened_bytewise("cbc-skipjack", b"", seal_frame("cbc-skipjack", KEY, PACKET)) is None


def test_a_frame_of_the_wrong_size_is_rejected():
    frame = seal_frame("cbc-skipjack", KEY, PACKET)
    for wrong in (b"", frame[:3], frame[:-1], frame + b"\0"):
        assert open_frame("cbc-skipjack", KEY, wrong) is None
