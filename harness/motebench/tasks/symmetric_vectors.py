"""Known answers for block ciphers, modes, MACs and authenticated encryption."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from motebench.errors import WrongOutput, unknown
from motebench.tasks.algorithm import Algorithm, algorithms
from motebench.tasks.calls import (
    ACCEPTED,
    MAX_DATA_BYTES,
    MAX_HEADER_BYTES,
    REJECTED,
    Message,
    call_for,
)
from motebench.tasks.descriptor import Descriptor
from motebench.tasks.model import Cpu, Fields
from motebench.tasks.vectors import BadVector, Execute, Skipped, Vector, VectorCheck, expect

CIPHER_ALIASES = {"rc5": "rc5-32-12"}
Run = Callable[[str, Message], Fields]


def checks(cpu: Cpu, added: Sequence[Descriptor] = ()) -> Mapping[str, VectorCheck]:
    known = algorithms(added)
    return {name: partial(_check_over_named_cipher, known, name, cpu) for name in known}


def _check_over_named_cipher(
    known: Mapping[str, Algorithm],
    name: str,
    cpu: Cpu,
    vector: Vector,
    variant: str,
    execute: Execute,
) -> None:
    algorithm = known[name]
    if "cipher" in vector.fields and algorithm.main.default_cipher:
        choices = {each.keyed.name: each for each in known.values() if each.main is algorithm.main}
        cipher = CIPHER_ALIASES.get(vector.text("cipher"), vector.text("cipher"))
        if cipher not in choices:
            raise BadVector(unknown("cipher", cipher, choices))
        algorithm = choices[cipher]
    check_vector(algorithm, cpu, vector, variant, execute)


def check_vector(
    algorithm: Algorithm, cpu: Cpu, vector: Vector, variant: str, execute: Execute
) -> None:
    if variant not in algorithm.variants(cpu):
        raise Skipped("no assembly for this processor")
    code = algorithm.code(variant, cpu)

    def run(operation: str, message: Message) -> Fields:
        return execute(code, call_for(algorithm, operation, message))

    _CHECK_OF_KIND[algorithm.kind](algorithm, vector, run)


def _sized(name: str, value: bytes, sizes: Sequence[int]) -> bytes:
    if len(value) not in sizes:
        choices = f"{sizes[0]} to {sizes[-1]}" if isinstance(sizes, range) else sizes
        wanted = sizes[0] if len(sizes) == 1 else choices
        raise BadVector(f"{name!r} has {len(value)} bytes; the algorithm takes {wanted}")
    return value


def _key(algorithm: Algorithm, vector: Vector) -> bytes:
    keyed, key = algorithm.keyed, vector.hex("key")
    if len(key) in keyed.unsupported_key_sizes:
        raise Skipped(f"key over {8 * keyed.key_bytes} bits")
    if key and len(key) == keyed.short_key_bytes:
        return key.ljust(keyed.key_bytes, b"\0")
    return _sized("key", key, [keyed.key_bytes])


def _message(algorithm: Algorithm, vector: Vector, data_name: str) -> Message:
    key, data, header = _key(algorithm, vector), vector.hex(data_name), vector.hex("header", b"")
    if len(data) > MAX_DATA_BYTES or len(header) > MAX_HEADER_BYTES:
        raise Skipped(f"over {MAX_DATA_BYTES} bytes of data or {MAX_HEADER_BYTES} of header")
    if len(data) % algorithm.data_multiple:
        raise BadVector(f"{data_name!r} is not whole blocks of {algorithm.data_multiple} bytes")
    nonce = _sized("nonce", vector.hex("nonce", vector.hex("iv", b"")), algorithm.nonce_sizes)
    return Message(key, data, nonce, header)


def _tag(algorithm: Algorithm, vector: Vector) -> bytes:
    tag = vector.hex("mac" if "mac" in vector.fields else "tag")
    if vector.number("tag_bytes", len(tag)) != len(tag):
        raise BadVector(f"'tag_bytes' is {vector.number('tag_bytes')}, but the tag has {len(tag)}")
    return _sized("tag", tag, algorithm.tag_sizes)


def _check_both_ways(message: Message, ciphertext: bytes, run: Run) -> None:
    expect("the ciphertext", run("encrypt", message)[0], ciphertext)
    expect("the plaintext", run("decrypt", replace(message, data=ciphertext))[0], message.data)


def _check_cipher(algorithm: Algorithm, vector: Vector, run: Run) -> None:
    key = _key(algorithm, vector)
    block = _sized("plaintext", vector.hex("plaintext"), [algorithm.keyed.block_bytes])
    _check_both_ways(Message(key, block), vector.hex("ciphertext"), run)


def _check_mode(algorithm: Algorithm, vector: Vector, run: Run) -> None:
    _check_both_ways(_message(algorithm, vector, "plaintext"), vector.hex("ciphertext"), run)


def _check_permutation(algorithm: Algorithm, vector: Vector, run: Run) -> None:
    block = _sized("input", vector.hex("input"), [algorithm.keyed.block_bytes])
    expect("the output", run("apply", Message(b"", block))[0], vector.hex("output"))


def _check_mac(algorithm: Algorithm, vector: Vector, run: Run) -> None:
    message, tag = _message(algorithm, vector, "message"), _tag(algorithm, vector)
    expect("the tag", run("tag", replace(message, tag=bytes(len(tag))))[1], tag)


def _check_aead(algorithm: Algorithm, vector: Vector, run: Run) -> None:
    message, tag = _message(algorithm, vector, "plaintext"), _tag(algorithm, vector)
    ciphertext, made_tag = run("encrypt", replace(message, tag=bytes(len(tag))))
    expect("the ciphertext", ciphertext, vector.hex("ciphertext"))
    expect("the tag", made_tag, tag)

    sealed = replace(message, data=ciphertext, tag=tag)
    plaintext, verdict = run("decrypt", sealed)
    if verdict != ACCEPTED:
        raise WrongOutput("decryption rejects the right tag")
    expect("the plaintext", plaintext, message.data)

    changed = bytearray(tag)
    changed[tag[0] % len(tag)] ^= 1 << tag[-1] % 8  # another bit for each vector
    leftover, verdict = run("decrypt", replace(sealed, tag=bytes(changed)))
    if verdict != REJECTED:
        raise WrongOutput("decryption accepts a changed tag")
    expect("the output after a changed tag", leftover, bytes(len(ciphertext)))


_CHECK_OF_KIND = {
    "cipher": _check_cipher,
    "mode": _check_mode,
    "permutation": _check_permutation,
    "mac": _check_mac,
    "aead": _check_aead,
}
