"""Which variants take the same number of cycles for every key, as docs/key-exchange.md says."""

from random import Random

import pytest

from support.key_exchange import call_of, on_mote
from support.koblitz import BASE, ORDER, encode

# Contiki runs the same code, but the cost of its clock tick varies with the tick's phase.
BUILDS = [
    (target, variant) for target in ("mica2-tinysec", "telosb-tinyos") for variant in ("c", "asm")
]
TRIGGER_AT_S = 2.0  # the same moment for every key, so timer interrupts fall alike


def cycles(algorithm, target, levels, *fields):
    with on_mote(algorithm, target, **levels) as bench:
        network, node = bench.network, bench.node
        bench.mote.arm(call_of(*fields))
        network.run(TRIGGER_AT_S - network.now)
        node.start_trace(node.board.marker_pin)
        node.drive(node.board.trigger_pin, False)
        network.run(4.0)
        rise, fall = node.take_trace().edge_cycles
        return int(fall - rise)


@pytest.mark.parametrize("operation", ["keygen", "agree"])
@pytest.mark.parametrize(("target", "variant"), BUILDS)
def test_diffie_hellman_takes_the_same_time_for_every_key(target, variant, operation):
    levels = {"variant": variant, "bits": 768}
    peer = [Random(1).randbytes(96)] if operation == "agree" else []
    exponents = [b"\x00\x01", b"\x80\x00", b"\xff\xff", b"\xa7\x39"]
    assert len({cycles("dh-oakley", target, levels, key, *peer) for key in exponents}) == 1


@pytest.mark.parametrize("peer", [[], [encode(BASE)]], ids=["keygen", "agree"])
@pytest.mark.parametrize(("target", "variant"), BUILDS)
def test_ecdh_does_not(target, variant, peer):
    keys = [Random(seed).randrange(1, ORDER).to_bytes(21) for seed in range(2)]
    first, second = (cycles("ecdh-sect163k1", target, {"variant": variant}, k, *peer) for k in keys)
    assert first != second
