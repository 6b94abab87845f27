"""Properties of the modes, and models of them for the block sizes that have no outside answers."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motebench.tasks.calls import ACCEPTED, REJECTED, Message
from support.crypto import ALGORITHMS, flipped, on_host

few = settings(max_examples=12)
seeds = st.integers(0, 2**32)


def of_kind(*kinds):
    return pytest.mark.parametrize("name", [n for n, a in ALGORITHMS.items() if a.kind in kinds])


def random_message(name, seed, size, header_size=0):
    algorithm, random = ALGORITHMS[name], Random(seed)
    return Message(
        key=random.randbytes(algorithm.keyed.key_bytes),
        data=random.randbytes(size - size % algorithm.data_multiple),
        nonce=random.randbytes(random.choice(algorithm.nonce_sizes)),
        header=random.randbytes(header_size),
        tag=bytes(random.choice([n for n in algorithm.tag_sizes if n == 0 or n >= 4])),
    )


@of_kind("cipher", "mode")
@few
@given(seed=seeds, size=st.integers(0, 256), repeat=st.integers(1, 3))
def test_decryption_undoes_encryption(name, seed, size, repeat):
    algorithm = ALGORITHMS[name]
    size = size if algorithm.kind == "mode" else algorithm.keyed.block_bytes
    message = random_message(name, seed, size)
    ciphertext = on_host(name, "encrypt", message, repeat)[0]
    assert on_host(name, "decrypt", replace(message, data=ciphertext), repeat)[0] == message.data


@of_kind("aead")
@few
@given(seed=seeds, size=st.integers(0, 256), header=st.integers(0, 64), bit=st.integers(0, 2047))
def test_an_aead_opens_its_own_message_and_no_changed_one(name, seed, size, header, bit):
    message = random_message(name, seed, size, header)
    ciphertext, tag = on_host(name, "encrypt", message)
    sealed = replace(message, data=ciphertext, tag=tag)
    assert on_host(name, "decrypt", sealed, repeat=2) == (message.data, ACCEPTED)
    for part in ("data", "nonce", "header", "tag"):
        if value := getattr(sealed, part):
            changed = replace(sealed, **{part: flipped(value, bit)})
            assert on_host(name, "decrypt", changed) == (bytes(size), REJECTED)


@of_kind("mac")
@few
@given(seed=seeds, size=st.integers(1, 256), bit=st.integers(0, 2047))
def test_a_tag_depends_on_every_bit(name, seed, size, bit):
    message = random_message(name, seed, size)
    changed = replace(message, data=flipped(message.data, bit))
    assert on_host(name, "tag", message) != on_host(name, "tag", changed)


class Curupira2:
    """Blocks as 96-bit integers, in the field of x^96 + x^10 + x^9 + x^6 + 1."""

    def __init__(self, key):
        self.key = key

    def encrypt(self, block):
        message = Message(self.key, block.to_bytes(12, "big"))
        return int.from_bytes(on_host("curupira2", "encrypt", message)[0], "big")

    @staticmethod
    def double(block):
        return block << 1 ^ (block >> 95) * (1 << 96 | 0x641)

    @staticmethod
    def split(data):
        whole = max(len(data) - 1, 0) // 12
        blocks = [int.from_bytes(data[12 * i : 12 * i + 12], "big") for i in range(whole)]
        return blocks, data[12 * whole :]


@few
@given(key=st.binary(min_size=12, max_size=12), data=st.binary(max_size=40))
def test_cmac_at_96_bits_follows_the_standard(key, data):
    cipher = Curupira2(key)
    blocks, last = cipher.split(data)
    subkey, tag = cipher.double(cipher.encrypt(0)), 0
    if len(last) < 12:
        subkey, last = cipher.double(subkey), (last + b"\x80").ljust(12, b"\0")
    for block in [*blocks, int.from_bytes(last, "big") ^ subkey]:
        tag = cipher.encrypt(tag ^ block)
    made = on_host("cmac-curupira2", "tag", Message(key, data, tag=bytes(12)))[1]
    assert made == tag.to_bytes(12, "big")


@few
@given(seed=seeds, size=st.integers(0, 40))
def test_ocb2_at_96_bits_follows_the_draft(seed, size):
    message = replace(random_message("ocb2-curupira2", seed, size), tag=bytes(12))
    cipher = Curupira2(message.key)
    blocks, last = cipher.split(message.data)
    offset = cipher.double(cipher.encrypt(int.from_bytes(message.nonce, "big")))
    checksum, ciphertext = 0, b""
    for block in blocks:
        ciphertext += (offset ^ cipher.encrypt(block ^ offset)).to_bytes(12, "big")
        checksum, offset = checksum ^ block, cipher.double(offset)
    pad = cipher.encrypt(8 * len(last) ^ offset).to_bytes(12, "big")
    ciphertext += bytes(a ^ b for a, b in zip(last, pad, strict=False))
    checksum ^= int.from_bytes(last + pad[len(last) :], "big")
    tag = cipher.encrypt(checksum ^ offset ^ cipher.double(offset)).to_bytes(12, "big")
    assert on_host("ocb2-curupira2", "encrypt", message) == (ciphertext, tag)
