import json
from dataclasses import replace
from pathlib import Path

import pytest

from motebench.tasks.tinysec import Packet, key_bytes, seal_frame
from support.mica2_air import Air, reports, split_burst

VECTORS = Path(__file__).parent.parent / "vectors"
KEY = bytes(range(20))
FLUSH = bytes(3)
HELLO = Packet(0xFFFF, 7, b"hello, mote", "ae", source=1)
LISTENER = replace(HELLO, source=2)


def known_frames(name):
    for vector in json.loads((VECTORS / f"{name}.json").read_text())["vectors"]:
        numbers = (int(vector.get(field, "0"), 16) for field in ("dst", "type", "src", "counter"))
        destination, kind, source, counter = numbers
        payload, group = bytes.fromhex(vector["payload"]), int(vector.get("group", "7d"), 16)
        packet = Packet(destination, kind, payload, vector.get("mode", "none"), source, counter)
        if vector.get("accepted", True):
            key, frame = bytes.fromhex(vector.get("key", "")), bytes.fromhex(vector["frame"])
            yield replace(packet, group=group), key, frame


@pytest.mark.parametrize("name", ["tinysec-plain", "tinysec-skipjack"])
def test_frames_on_air_are_those_of_tinyos_1(name):
    with Air() as air:
        sender, checked = air.probe(), 0
        for packet, key, frame in known_frames(name):
            if packet.security == "ae" and len(packet.payload) < 8:
                continue  # the original fills these with random bytes, and we with zeros
            air.order(sender, packet, key)
            (burst,) = air.take_bursts()
            preamble, rest = split_burst(burst)
            assert (preamble, rest[: len(frame)]) == (28, frame)
            assert len(rest) - len(frame) <= len(FLUSH)
            checked += 1
        assert checked >= 30


@pytest.mark.parametrize("name", ["tinysec-plain", "tinysec-skipjack"])
def test_frames_of_tinyos_1_are_accepted(name):
    with Air() as air:
        forger, receiver = air.forger(), air.probe()
        for packet, key, frame in known_frames(name):
            air.order(receiver, replace(packet, source=0x7777), key, sends=False)
            air.forge(forger, frame)
            assert reports(receiver) == [("R", packet.payload)]


@pytest.mark.parametrize("security", ["none", "auth", "ae"])
def test_every_one_bit_change_is_rejected(security):
    packet = replace(HELLO, security=security)
    frame = seal_frame("cbc-skipjack", KEY, packet)
    with Air() as air:
        forger, receiver = air.forger(), air.probe()
        air.order(receiver, replace(packet, source=2), KEY, sends=False)
        for bit in range(8 * len(frame)):
            air.forge(forger, (int.from_bytes(frame) ^ 1 << bit).to_bytes(len(frame)))
        assert reports(receiver) == []
        air.forge(forger, frame)
        assert reports(receiver) == [("R", packet.payload)]


def test_a_secure_receiver_drops_plain_frames_and_other_keys():
    with Air() as air:
        sender, receiver = air.probe(), air.probe()
        air.order(receiver, LISTENER, KEY, sends=False)
        air.order(sender, replace(HELLO, security="none"))
        air.order(sender, HELLO, KEY[::-1])
        air.order(sender, replace(HELLO, payload=b"", security="auth"), KEY)
        assert reports(receiver) == [("R", b"")]


def test_nothing_protected_is_sent_without_a_key():
    with Air() as air:
        sender = air.probe()
        air.order(sender, HELLO)
        assert (reports(sender), air.take_bursts()) == ([("F", b"")], [])


def test_an_iv_is_never_reused():
    with Air() as air:
        sender = air.probe()
        air.order(sender, replace(HELLO, counter=0xFFFE), KEY)
        for _ in range(3):
            air.order(sender, replace(HELLO, counter=0))
        assert [split_burst(burst)[1][4:6] for burst in air.take_bursts()] == [
            b"\xfe\xff",
            b"\xff\xff",
        ]
        air.order(sender, replace(HELLO, security="auth"))
        assert [kind for kind, _ in reports(sender)] == list("SSFFS")


@pytest.mark.parametrize("scheme", ["cbc-skipjack", "gcm-aes128"])
def test_a_slow_cipher_stretches_the_preamble(scheme):
    key, packet = KEY[: key_bytes(scheme)], replace(HELLO, payload=bytes(range(29)), destination=2)
    with Air() as air:
        sender, receiver = air.probe(scheme), air.probe(scheme)
        air.order(receiver, LISTENER, key, sends=False)
        air.order(sender, packet, key, preamble=4)
        preamble, rest = split_burst(air.take_bursts()[0])
        assert preamble > 4
        assert rest.startswith(seal_frame(scheme, key, packet))
        assert reports(receiver) == [("R", packet.payload)]
        assert reports(sender) == [("A", b"")]


@pytest.mark.parametrize(
    ("destination", "key", "outcome"),
    [(2, KEY, "A"), (3, KEY, "S"), (0xFFFF, KEY, "S"), (2, KEY[::-1], "S")],
)
def test_only_the_addressee_of_a_valid_frame_acknowledges(destination, key, outcome):
    with Air() as air:
        sender, receiver = air.probe(), air.probe()
        air.order(receiver, LISTENER, KEY, sends=False)
        air.order(sender, replace(HELLO, destination=destination), key)
        assert reports(sender) == [(outcome, b"")]
        acks = [burst.data for burst in air.take_bursts() if burst.node == receiver.index]
        assert [b"\xab\xba\x83" in ack for ack in acks] == [True] * (outcome == "A")


def test_a_sender_waits_for_a_busy_channel():
    with Air() as air:
        forger, sender = air.forger(), air.probe()
        forger.uart_write(bytes([200]) + bytes(200))  # a carrier with no preamble
        air.run(0.035)
        air.order(sender, HELLO, KEY, wait_s=0.2)
        jam, frame = air.take_bursts()
        assert jam.end_s < frame.start_s < jam.end_s + 0.01
