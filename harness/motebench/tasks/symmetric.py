"""The tasks of block ciphers, modes, MACs and authenticated encryption."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from motebench.errors import WrongOutput
from motebench.tasks.algorithm import MODE_KINDS, Algorithm, algorithms
from motebench.tasks.calls import (
    ACCEPTED,
    MAX_DATA_BYTES,
    MAX_HEADER_BYTES,
    OPERATIONS,
    Message,
    call_for,
)
from motebench.tasks.descriptor import Descriptor
from motebench.tasks.model import CPU_OF_TARGET, Code, Factor, Fields, Levels, Task, Trial
from motebench.tasks.reference import run_on_host

PAYLOAD = Factor("payload", 16, range(MAX_DATA_BYTES + 1))
HEADER = Factor("header", 0, range(MAX_HEADER_BYTES + 1))
USUAL_TAG_BYTES = 4  # in TinySec, and in Margi et al.
OPERATION_TITLES = {
    "init": "key set-up",
    "encrypt": "encryption",
    "decrypt": "decryption",
    "tag": "tag",
    "apply": "transform",
}


class CryptoTask(Task):
    """A computation whose answer the host build of the portable C gives too."""

    computes = True
    kind: str  # "cipher", "mac", "aead", "mode", "permutation" or "frame"
    cipher: str  # the block cipher's name, if there is one
    mode: str  # the mode's name, if there is one

    def __init__(self, algorithm: Algorithm, operation: str, target: str) -> None:
        self.algorithm = algorithm
        self.operation = operation
        self.target = target
        self.cpu = CPU_OF_TARGET[target]
        self.cipher = algorithm.cipher.name if algorithm.cipher else ""
        self.mode = algorithm.main.name if algorithm.kind in MODE_KINDS else ""
        self.warning = algorithm.main.warning or algorithm.keyed.warning
        self.standing = algorithm.standing

    def host_code(self) -> Code:
        raise NotImplementedError

    def check(
        self, levels: Levels, trial: Trial, repeat: int, output: Fields, peer_output: Fields
    ) -> None:
        expected = run_on_host(self.host_code(), trial.call, repeat)
        if tuple(output) != expected:
            raise WrongOutput(
                f"{self.name} on {self.target} gave {_shown(output)}, "
                f"but the portable C on the host gives {_shown(expected)}"
            )


class SymmetricTask(CryptoTask):
    def __init__(self, algorithm: Algorithm, operation: str, target: str) -> None:
        super().__init__(algorithm, operation, target)
        self.name = f"{algorithm.name}.{operation}"
        self.aliases = (f"{algorithm.full_name}.{operation}",)
        self.title = f"{algorithm.title}, {OPERATION_TITLES[operation]}"
        self.kind = algorithm.kind
        tags = tuple(algorithm.tag_sizes)
        self._usual_tag = USUAL_TAG_BYTES if USUAL_TAG_BYTES in tags else max(tags)
        tag = Factor("tag", self._usual_tag, tags)
        sizes = {"mode": (PAYLOAD,), "mac": (PAYLOAD, tag), "aead": (PAYLOAD, HEADER, tag)}
        variant = Factor("variant", "c", algorithm.variants(self.cpu))
        self.factors = (*(() if operation == "init" else sizes.get(self.kind, ())), variant)

    def code(self, levels: Levels) -> Code:
        return self.algorithm.code(levels["variant"], self.cpu)

    def host_code(self) -> Code:
        return self.algorithm.code()

    def trial(self, levels: Levels, random: Random) -> Trial:
        message = self._message(levels, random)
        if (self.kind, self.operation) == ("aead", "decrypt"):
            sealing = call_for(self.algorithm, "encrypt", message)
            ciphertext, tag = run_on_host(self.host_code(), sealing)
            message = replace(message, data=ciphertext, tag=tag)
        return Trial(call_for(self.algorithm, self.operation, message))

    def check(
        self, levels: Levels, trial: Trial, repeat: int, output: Fields, peer_output: Fields
    ) -> None:
        super().check(levels, trial, repeat, output, peer_output)
        if (self.kind, self.operation) == ("aead", "decrypt") and output[1] != ACCEPTED:
            raise WrongOutput(f"{self.name} rejects what {self.algorithm.name}.encrypt made")

    def _message(self, levels: Levels, random: Random) -> Message:
        algorithm = self.algorithm
        key = random.randbytes(algorithm.keyed.key_bytes)
        if self.kind not in MODE_KINDS:
            return Message(key, random.randbytes(algorithm.keyed.block_bytes))
        size = int(levels.get("payload", PAYLOAD.default))
        return Message(
            key,
            data=random.randbytes(size) + bytes(-size % algorithm.data_multiple),
            nonce=random.randbytes(algorithm.nonce_bytes),
            header=random.randbytes(int(levels.get("header", 0))),
            tag=bytes(int(levels.get("tag", self._usual_tag))),
        )


def _shown(fields: Fields) -> str:
    return " ".join(field.hex() for field in fields if field) or "nothing"


def tasks(target: str, added: Sequence[Descriptor] = ()) -> Iterable[Task]:
    for algorithm in algorithms(added).values():
        for operation in OPERATIONS[algorithm.kind]:
            yield SymmetricTask(algorithm, operation, target)
