"""Diffie-Hellman in the Oakley groups, and ECDH on sect163k1."""

from collections.abc import Iterable, Mapping
from random import Random

from motebench.errors import MotebenchError
from motebench.paths import FIRMWARE
from motebench.tasks.model import (
    CPU_OF_TARGET,
    FIRST_COMPUTE_TASK,
    Call,
    Code,
    Factor,
    Fields,
    Levels,
    Task,
    Trial,
)
from motebench.tasks.reference import run_on_host
from motebench.tasks.vectors import Execute, Vector, VectorCheck, expect

KEYGEN, AGREE = FIRST_COMPUTE_TASK, FIRST_COMPUTE_TASK + 1
CURVE_ORDER = 0x04000000000000000000020108A2E0CC0D99F8A5EF
BITS_OF_GROUP = {1: 768, 2: 1024}

_FOLDER = FIRMWARE / "common" / "crypto" / "pubkey"
_VARIANT = Factor("variant", "c", ("c", "asm"))


class _KeyExchange(Task):
    algorithm: str
    algorithm_title: str
    portable_files: tuple[str, ...]
    arithmetic: str  # the stem of the one file that assembly replaces
    computes = True

    def __init__(self, target: str, task_id: int) -> None:
        operation, noun = ("keygen", "public key") if task_id == KEYGEN else ("agree", "agreement")
        self.name = f"{self.algorithm}.{operation}"
        self.title = f"{self.algorithm_title} {noun}"
        self.target = target
        self.task_id = task_id

    def private_key(self, levels: Levels, random: Random) -> bytes:
        raise NotImplementedError

    def trial(self, levels: Levels, random: Random) -> Trial:
        own = self.private_key(levels, random)
        if self.task_id == KEYGEN:
            return Trial(Call(KEYGEN, (own,)))
        peer = self._on_host(levels, Call(KEYGEN, (self.private_key(levels, random),)))
        return Trial(Call(AGREE, (own, *peer)))

    def check(
        self, levels: Levels, trial: Trial, repeat: int, output: Fields, peer_output: Fields
    ) -> None:
        expect(self.name, b"".join(output), b"".join(self._on_host(levels, trial.call)))

    def _on_host(self, levels: Levels, call: Call) -> Fields:
        return run_on_host(self.code({**levels, "variant": "c"}), call)

    def _code(self, name: str, levels: Levels, defines: tuple[tuple[str, str], ...] = ()) -> Code:
        arithmetic = f"{self.arithmetic}.c"
        if levels["variant"] == "asm":
            arithmetic = f"{self.arithmetic}_{CPU_OF_TARGET[self.target]}.S"
            defines += (("MB_PUBKEY_ASM", "1"),)
        return Code(
            f"{name}-{levels['variant']}",
            tuple(_FOLDER / file for file in (*self.portable_files, "limbs.c", arithmetic)),
            defines,
        )


class _DiffieHellman(_KeyExchange):
    algorithm = "dh-oakley"
    algorithm_title = "Diffie-Hellman"
    portable_files = ("oakley_tasks.c", "oakley.c")
    arithmetic = "bignum"
    factors = (
        _VARIANT,
        Factor("bits", 1024, tuple(BITS_OF_GROUP.values())),
        Factor("exponent", 160, range(8, 1025, 8)),
    )
    standing = (
        "Obsolete: a discrete logarithm modulo a 768-bit prime was computed in 2016, and 1024 bits "
        "give at most 80-bit security, which NIST has disallowed since 2014."
    )

    def code(self, levels: Levels) -> Code:
        bits, exponent = int(levels["bits"]), int(levels["exponent"])
        if exponent > bits:
            raise MotebenchError(
                f"{self.name}: exponent={exponent} is longer than the modulus, bits={bits}"
            )
        return self._code(f"{self.algorithm}-{bits}", levels, (("MB_OAKLEY_BITS", str(bits)),))

    def private_key(self, levels: Levels, random: Random) -> bytes:
        bits = int(levels["exponent"])
        return random.randrange(1 << bits - 1, 1 << bits).to_bytes(bits // 8)


class _EllipticCurve(_KeyExchange):
    algorithm = "ecdh-sect163k1"
    algorithm_title = "ECDH on sect163k1"
    portable_files = ("ecdh_tasks.c", "koblitz.c", "tnaf.c")
    arithmetic = "gf163"
    factors = (_VARIANT,)
    standing = (
        "Unbroken but obsolete: at most 80-bit security, which NIST has disallowed since 2014. "
        "This code's running time depends on the private key."
    )

    def code(self, levels: Levels) -> Code:
        return self._code(self.algorithm, levels)

    def private_key(self, levels: Levels, random: Random) -> bytes:
        return random.randrange(1, CURVE_ORDER).to_bytes(21)


def tasks(target: str) -> Iterable[Task]:
    for algorithm in (_DiffieHellman, _EllipticCurve):
        yield algorithm(target, KEYGEN)
        yield algorithm(target, AGREE)


def vector_checks(target: str) -> Mapping[str, VectorCheck]:
    def diffie_hellman(vector: Vector, variant: str, execute: Execute) -> None:
        group = vector.number("group")
        if group not in BITS_OF_GROUP:
            raise MotebenchError(f"dh-oakley has groups 1 and 2, not {group}")
        levels: Levels = {"variant": variant, "bits": BITS_OF_GROUP[group], "exponent": 160}
        _check_exchange(vector, _DiffieHellman(target, KEYGEN).code(levels), execute)

    def elliptic_curve(vector: Vector, variant: str, execute: Execute) -> None:
        _check_exchange(vector, _EllipticCurve(target, KEYGEN).code({"variant": variant}), execute)

    return {_DiffieHellman.algorithm: diffie_hellman, _EllipticCurve.algorithm: elliptic_curve}


def _check_exchange(vector: Vector, code: Code, execute: Execute) -> None:
    for own, peer in ("a", "b"), ("b", "a"):
        keygen = Call(KEYGEN, (vector.hex(own),))
        agree = Call(AGREE, (vector.hex(own), vector.hex(f"public_{peer}")))
        for call, answer in (keygen, f"public_{own}"), (agree, "shared"):
            expect(answer, b"".join(execute(code, call)), vector.hex(answer))
