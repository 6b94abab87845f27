"""The user's own algorithm: one C file, and a table in an experiment file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Literal

from motebench.errors import MotebenchError, WrongOutput, unknown
from motebench.tasks.algorithm import Algorithm, algorithms, with_table
from motebench.tasks.calls import Message, call_for
from motebench.tasks.descriptor import Descriptor, bundled
from motebench.tasks.model import FIRST_COMPUTE_TASK, Call
from motebench.tasks.reference import run_on_host
from motebench.tasks.symmetric_vectors import check_vector
from motebench.tasks.vectors import BadVector, Skipped, Vector

_KEYED = {"key_bytes": range(1, 33), "context_bytes": range(1, 2049)}
_TAGGED = {"nonce_bytes": range(33), "tag_bytes": range(1, 33), "min_tag_bytes": range(33)}
_SIZES_OF_KIND: Mapping[str, Mapping[str, range]] = {
    "cipher": _KEYED | {"block_bytes": range(4, 33, 2)},
    "mac": _KEYED | _TAGGED,
    "aead": _KEYED | _TAGGED,
}


@dataclass(frozen=True)
class UserAlgorithm:
    """docs/own-code.md explains the fields. Invalid ones raise `MotebenchError` at once."""

    name: str
    source: Path
    kind: Literal["cipher", "mac", "aead"]
    key_bytes: int
    context_bytes: int
    block_bytes: int = 0
    nonce_bytes: int = 0
    tag_bytes: int = 0
    min_tag_bytes: int = 0
    title: str = ""
    standing: str = "The user's own code; motebench knows nothing of its security."
    warning: str = ""
    known_answers: Sequence[Mapping[str, object]] = ()

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", self.name):
            raise self._error("a name has lower-case letters, digits and hyphens between them")
        if self.name in bundled() or self.name in algorithms():
            raise self._error("a bundled algorithm has this name; choose another")
        if self.kind not in _SIZES_OF_KIND:
            raise self._error(unknown("kind", self.kind, _SIZES_OF_KIND))
        if Path(self.source).suffix != ".c" or not Path(self.source).is_file():
            raise self._error(f"source: there is no C file {self.source}")
        self._check_sizes()

    def _error(self, cause: str) -> MotebenchError:
        return MotebenchError(f"algorithm {self.name!r}: {cause}")

    def _check_sizes(self) -> None:
        for name in (*_KEYED, "block_bytes", *_TAGGED):
            size, allowed = getattr(self, name), _SIZES_OF_KIND[self.kind].get(name)
            if allowed is None and size:
                raise self._error(f"kind {self.kind!r} has no {name}")
            if allowed is not None and size not in allowed:
                even = "even and " if allowed.step == 2 else ""
                raise self._error(f"{name} must be {even}{allowed[0]} to {allowed[-1]}, not {size}")
        if self.min_tag_bytes > self.tag_bytes:
            raise self._error("min_tag_bytes is more than tag_bytes")

    @cached_property
    def descriptor(self) -> Descriptor:
        return Descriptor(
            name=self.name,
            kind=self.kind,
            portable=(Path(self.source).resolve(),),
            owns_folder=False,
            title=self.title or self.name,
            standing=self.standing,
            warning=self.warning,
            block_bytes=self.block_bytes,
            key_bytes=self.key_bytes,
            context_bytes=self.context_bytes,
            nonce_bytes=self.nonce_bytes,
            tag_sizes=range(self.min_tag_bytes or self.tag_bytes, self.tag_bytes + 1),
        )

    @cached_property
    def checked(self) -> Descriptor:
        """The descriptor, once the code has passed its tests on the host."""
        algorithm = Algorithm(self.descriptor)
        self._check_context(algorithm)
        for number, fields in enumerate(self.known_answers, 1):
            self._check_answer(f"known answer {number}", algorithm, fields)
        if self.kind != "mac":
            self._check_answer("its own encryption", algorithm, _own_answer(algorithm))
        return self.descriptor

    def _check_context(self, algorithm: Algorithm) -> None:
        """A key schedule that overran its context would spoil other data, and the RAM figure."""
        probe = with_table(algorithm.library("c", "host"), "probe")
        call = Call(FIRST_COMPUTE_TASK, (Random(0).randbytes(self.key_bytes),))
        written = int.from_bytes(run_on_host(probe, call)[0], "little")
        if written > self.context_bytes:
            raise self._error(
                f"context_bytes is {self.context_bytes}, but setting a key writes {written} bytes"
            )

    def _check_answer(self, what: str, algorithm: Algorithm, fields: Mapping[str, object]) -> None:
        try:
            check_vector(algorithm, "host", Vector(fields), "c", run_on_host)
        except (WrongOutput, BadVector, Skipped) as error:
            raise self._error(f"{what} fails: {error}") from None


def _own_answer(algorithm: Algorithm) -> Mapping[str, object]:
    """A vector made by the code itself, which shows whether decryption undoes encryption."""
    random, keyed = Random(0), algorithm.keyed
    message = Message(random.randbytes(keyed.key_bytes), random.randbytes(keyed.block_bytes or 37))
    if algorithm.kind == "aead":
        nonce, tag = random.randbytes(algorithm.nonce_bytes), bytes(max(algorithm.tag_sizes))
        message = replace(message, nonce=nonce, header=random.randbytes(5), tag=tag)
    output = run_on_host(algorithm.code(), call_for(algorithm, "encrypt", message))
    given = {"key": message.key, "nonce": message.nonce, "header": message.header}
    made = {"plaintext": message.data, "ciphertext": output[0], "tag": output[-1]}
    return {name: value.hex() for name, value in (given | made).items()}


def descriptors_of(user_algorithms: Sequence[UserAlgorithm]) -> list[Descriptor]:
    return [each.checked for each in user_algorithms]
