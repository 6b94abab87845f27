from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motebench.errors import MotebenchError
from motebench.mote import Refused
from support.key_exchange import BUILDS, code_of, oakley_prime, on_host, on_mote

PRIMES = {bits: oakley_prime(bits) for bits in (768, 1024)}
exponents = st.binary(min_size=1, max_size=96).filter(any)


def power(base, exponent, bits):
    return pow(base, int.from_bytes(exponent), PRIMES[bits]).to_bytes(bits // 8)


def awkward_values(bits):
    """The ends of the range, and values whose Montgomery form makes the longest carries."""
    p = PRIMES[bits]
    forms = (1, p - 1, (1 << bits - 1) - 1, (1 << bits) - (1 << bits - 63) - 1)
    return [2, p - 2, *(form * pow(2, -bits, p) % p for form in forms)]


@pytest.mark.parametrize("bits", PRIMES)
@given(exponent=exponents, data=st.data())
def test_agrees_with_python_integers(bits, exponent, data):
    code = code_of("dh-oakley", bits=bits)
    peer = data.draw(st.sampled_from(awkward_values(bits)) | st.integers(2, PRIMES[bits] - 2))
    assert on_host(code, exponent) == power(2, exponent, bits)
    assert on_host(code, exponent, peer.to_bytes(bits // 8)) == power(peer, exponent, bits)


@pytest.mark.parametrize("bits", PRIMES)
def test_exponents_as_long_as_the_modulus(bits):
    for value in (1, PRIMES[bits] - 2, PRIMES[bits] - 1, (1 << bits) - 1):
        exponent = value.to_bytes(bits // 8)
        assert on_host(code_of("dh-oakley", bits=bits), exponent) == power(2, exponent, bits)


@pytest.mark.parametrize("bits", PRIMES)
@pytest.mark.parametrize(("target", "variant"), BUILDS)
def test_on_the_mote(target, variant, bits):
    random = Random(bits)
    peers = awkward_values(bits) if variant == "asm" else [random.randrange(2, PRIMES[bits] - 1)]
    with on_mote("dh-oakley", target, variant=variant, bits=bits) as bench:
        assert bench.run(b"\xf3\x5d") == power(2, b"\xf3\x5d", bits)
        for peer in peers:
            exponent = bytes([random.randrange(1, 256)])
            assert bench.run(exponent, peer.to_bytes(bits // 8)) == power(peer, exponent, bits)


@pytest.mark.parametrize(("target", "variant"), BUILDS)
def test_bad_input_is_refused(target, variant):
    p = PRIMES[768]
    requests = [(b"\x05", peer.to_bytes(96)) for peer in (0, 1, p - 1, p, p + 2, (1 << 768) - 1)]
    requests += [(b"",), (bytes(20),), (b"\x01" * 97,), (b"\x05", b"\x02" * 95)]
    with on_mote("dh-oakley", target, variant=variant, bits=768) as bench:
        for fields in requests:
            with pytest.raises(Refused):
                bench.run(*fields)


def test_an_exponent_longer_than_the_modulus_is_an_error():
    with pytest.raises(MotebenchError, match="exponent=1024 is longer than the modulus"):
        code_of("dh-oakley", bits=768, exponent=1024)
