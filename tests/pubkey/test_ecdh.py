from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motebench.mote import Refused
from support.key_exchange import BUILDS, code_of, on_host, on_mote
from support.koblitz import BASE, ORDER, ORDER_TWO, POLYNOMIAL, add, delta, encode, negate, times

ALGORITHM = "ecdh-sect163k1"
PEER = times(0x1234567, BASE)
# The ends of the range, the scalars that reduce to tau and to -tau, and the edge of the rounding.
TAU = -delta()[0] * pow(delta()[1], -1, ORDER) % ORDER
EDGE_KEYS = [1, 2, 3, ORDER - 2, ORDER - 1, TAU, ORDER - TAU, ORDER // 2, 1 << 162, (1 << 162) - 1]
keys = st.integers(1, ORDER - 1) | st.binary(min_size=21, max_size=21).map(
    lambda data: int.from_bytes(data) % (ORDER - 1) + 1
)


@given(a=keys, b=keys)
@settings(max_examples=20)
def test_agrees_with_python_integers(a, b):
    code, peer = code_of(ALGORITHM), times(b, BASE)
    assert on_host(code, b.to_bytes(21)) == encode(peer)
    assert on_host(code, a.to_bytes(21), encode(peer)) == times(a, peer)[0].to_bytes(21)


@pytest.mark.parametrize("key", EDGE_KEYS)
def test_edge_keys(key):
    code = code_of(ALGORITHM)
    assert on_host(code, key.to_bytes(21)) == encode(times(key, BASE))
    assert on_host(code, key.to_bytes(21), encode(PEER)) == times(key, PEER)[0].to_bytes(21)


def test_small_multiples_from_both_ends():
    """Short expansions are where a sum could meet the point being added to it."""
    code, point = code_of(ALGORITHM), None
    for key in range(1, 140):
        point = add(point, BASE)
        assert on_host(code, key.to_bytes(21)) == encode(point)
        assert on_host(code, (ORDER - key).to_bytes(21), encode(BASE)) == point[0].to_bytes(21)


@pytest.mark.parametrize(("target", "variant"), BUILDS)
def test_the_mote_agrees_with_the_host(target, variant):
    code, random, peer = code_of(ALGORITHM), Random(1), encode(negate(PEER))
    with on_mote(ALGORITHM, target, variant=variant) as bench:
        for key in (*EDGE_KEYS[:8], random.randrange(1, ORDER)):
            private = key.to_bytes(21)
            assert bench.run(private, peer) == on_host(code, private, peer)
            peer = bench.run(private)
            assert peer == on_host(code, private)


def invalid_points():
    x, y = PEER
    yield from (encode(add(times(k, BASE), ORDER_TWO)) for k in range(1, 17))  # of order 2n
    yield from map(encode, [ORDER_TWO, (0, 0), (1, 0), (1, 1), (x, y ^ 1), (x ^ 2, y)])
    yield from map(encode, [(x ^ POLYNOMIAL, y), (x, y ^ POLYNOMIAL)])  # not reduced
    yield from (b"\x00", b"\x02" + x.to_bytes(21), b"\x06" + encode(PEER)[1:], encode(PEER) + b"0")


@pytest.mark.parametrize(("target", "variant"), BUILDS)
def test_bad_input_is_refused(target, variant):
    requests = [((5).to_bytes(21), point) for point in invalid_points()]
    requests += [(key.to_bytes(21),) for key in (0, ORDER, ORDER + 1, (1 << 168) - 1)]
    requests += [(b"\x05",), (bytes(21), encode(PEER))]
    with on_mote(ALGORITHM, target, variant=variant) as bench:
        for fields in requests:
            with pytest.raises(Refused):
                bench.run(*fields)


def test_every_multiple_of_the_base_passes_validation():
    code, point = code_of(ALGORITHM), PEER
    for _ in range(32):
        point = add(point, BASE)
        assert on_host(code, (1).to_bytes(21), encode(point)) == point[0].to_bytes(21)
