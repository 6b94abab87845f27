from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motebench.firmware import build
from motebench.mote.emulated import boot
from motebench.tasks.model import FIRST_COMPUTE_TASK, Call, Code
from support.telosb import TINYOS

WIDTHS = (16, 32, 64)


@pytest.fixture(scope="module")
def mote():
    code = Code("library", (Path(__file__).with_name("library_tasks.c"),))
    with boot(build(TINYOS, code)) as (_, _, motes):
        yield motes[0]


def operands(bits):
    """Built from words, so that carries and empty halves are common."""
    word = st.sampled_from([0, 1, 0x7FFF, 0x8000, 0xFFFF]) | st.integers(0, 0xFFFF)
    words = st.lists(word, min_size=bits // 16, max_size=bits // 16)
    return words.map(lambda each: sum(value << 16 * i for i, value in enumerate(each)))


def expected_results(a, b, count, bits):
    signed_a, signed_b = (value - (value >> (bits - 1) << bits) for value in (a, b))
    quotient = abs(signed_a) // abs(signed_b) * (-1 if signed_a * signed_b < 0 else 1)
    remainder = signed_a - quotient * signed_b
    return [a * b, a // b, a % b, quotient, remainder, a << count, a >> count, signed_a >> count]


@pytest.mark.parametrize("bits", WIDTHS)
@settings(max_examples=150)
@given(data=st.data())
def test_arithmetic_agrees_with_python(mote, bits, data):
    a, b = data.draw(operands(bits)), data.draw(operands(bits).filter(bool))
    count = data.draw(st.integers(0, bits - 1))

    def packed(value):
        return (value % 2**bits).to_bytes(bits // 8, "little")

    call = Call(FIRST_COMPUTE_TASK + WIDTHS.index(bits), (packed(a), packed(b), bytes([count])))
    expected = b"".join(map(packed, expected_results(a, b, count, bits)))
    assert mote.execute(call).fields == (expected,)


@settings(max_examples=150)
@given(
    buffers=st.lists(st.binary(min_size=40, max_size=40), min_size=3, max_size=3),
    to=st.integers(0, 9),
    source=st.integers(0, 9),
    size=st.integers(0, 30),
)
def test_memory_routines_at_every_alignment(mote, buffers, to, source, size):
    def written(buffer, data):
        return buffer[:to] + data + buffer[to + size :]

    copied, moved, filled = buffers
    old, new = copied[to : to + size], moved[source : source + size]
    reply = mote.execute(Call(FIRST_COMPUTE_TASK + 3, (*buffers, bytes([to, source, size]))))
    assert reply.fields == (
        written(copied, new),
        written(moved, new),
        written(filled, bytes([source]) * size),
        ((old > new) - (old < new)).to_bytes(1, signed=True),
    )
