"""TinySec's frame sealing: its code for each scheme, frames on the host, and its tasks."""

import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

from motebench.errors import MotebenchError, unknown
from motebench.tasks.algorithm import Algorithm, algorithms, with_table
from motebench.tasks.descriptor import CRYPTO, Descriptor, bundled
from motebench.tasks.model import (
    FIRST_COMPUTE_TASK,
    Call,
    Code,
    Cpu,
    Factor,
    Fields,
    Level,
    Levels,
    Task,
    Trial,
)
from motebench.tasks.reference import run_on_host
from motebench.tasks.symmetric import CryptoTask

FOLDER = CRYPTO.parent / "tinysec"
DEFAULT_SCHEME = "cbc-skipjack"
DEFAULT_GROUP = 0x7D
MAX_PAYLOAD, MAX_FRAME, IV_BYTES, MAC_BYTES = 29, 41, 8, 4  # as in tinysec.h
SECURITY_BITS = {"none": 0x00, "auth": 0x80, "ae": 0xC0}
SEAL, OPEN, OPEN_BYTEWISE = range(FIRST_COMPUTE_TASK, FIRST_COMPUTE_TASK + 3)
_HEADER = struct.Struct("<3H3B")  # packet_header in tinysec_tasks.c


@dataclass(frozen=True)
class Packet:
    """An opened packet has 0 for whatever of source, counter and group its frame lacks."""

    destination: int
    type: int
    payload: bytes
    security: str = "none"
    source: int = 0
    counter: int = 0
    group: int = DEFAULT_GROUP
    filler: bytes = b""  # what CBC fills a short payload with; zeros by default


@dataclass(frozen=True)
class Scheme:
    algorithm: Algorithm  # an AEAD, or CBC over a cipher

    @property
    def is_aead(self) -> bool:
        return self.algorithm.kind == "aead"

    @property
    def key_bytes(self) -> int:
        return self.algorithm.keyed.key_bytes * (1 if self.is_aead else 2)

    @property
    def primitive(self) -> Algorithm:
        """TinySec has a CBC of its own, with ciphertext stealing, and needs only the cipher."""
        return self.algorithm if self.is_aead else Algorithm(self.algorithm.keyed)

    def library(self, variant: Level, cpu: Cpu) -> Code:
        code = self.primitive.library(variant, cpu)
        own = FOLDER / ("tinysec_aead.c" if self.is_aead else "tinysec_cbc.c")
        sources = (*code.sources, CRYPTO / "mode_support.c", FOLDER / "tinysec.c", own)
        keyed = self.algorithm.keyed
        short_key = ("MB_SHORT_KEY_BYTES", str(keyed.short_key_bytes or keyed.key_bytes))
        return Code(
            name=f"tinysec-{self.algorithm.name}" + ("-asm" if variant == "asm" else ""),
            sources=tuple(dict.fromkeys(sources)),
            defines=(
                *code.defines,
                short_key,
                *([] if self.is_aead else [("MB_STATE_BYTES", "0")]),
            ),
            include_folders=(*code.include_folders, FOLDER, bundled()["tinysec-mac"].folder),
        )

    def code(self, variant: Level = "c", cpu: Cpu = "host") -> Code:
        code = with_table(self.library(variant, cpu), "tinysec")
        return replace(code, name=f"{code.name}-frames")


def _schemes(added: Sequence[Descriptor] = ()) -> Mapping[str, Scheme]:
    def suits(each: Algorithm) -> bool:
        if each.kind == "aead":
            return each.nonce_bytes >= IV_BYTES and MAC_BYTES in each.tag_sizes
        return each.main.name == "cbc" and bundled()["tinysec-mac"].runs_over(each.keyed)

    return {name: Scheme(each) for name, each in algorithms(added).items() if suits(each)}


def schemes() -> list[str]:
    return list(_schemes())


def find_scheme(name: Level) -> Scheme:
    known = _schemes()
    if name not in known:
        raise MotebenchError(unknown("TinySec scheme", name, known))
    return known[str(name)]


def variants(scheme: Level, cpu: Cpu) -> tuple[str, ...]:
    return find_scheme(scheme).primitive.variants(cpu)


def key_bytes(scheme: Level) -> int:
    return find_scheme(scheme).key_bytes


def tinysec_code(scheme: Level, variant: Level, cpu: Cpu) -> Code:
    """The functions of tinysec.h, for a radio stack. It holds no task table."""
    return find_scheme(scheme).library(variant, cpu)


def seal_call(key: bytes, packet: Packet) -> Call:
    numbers = (packet.destination, packet.source, packet.counter, packet.type, packet.group)
    header = _HEADER.pack(*numbers, SECURITY_BITS[packet.security])
    filler = packet.filler.ljust(MAX_PAYLOAD, b"\0") if packet.filler else b""
    return Call(SEAL, (key, header, packet.payload, filler, bytes(MAX_FRAME)))


def open_call(key: bytes, frame: bytes, task_id: int = OPEN) -> Call:
    """With a key, only protected frames open; without one, only plain frames."""
    return Call(task_id, (key, bytes(_HEADER.size), bytes(MAX_PAYLOAD), b"", frame))


def opened_packet(output: Fields) -> Packet | None:
    if not output:
        return None
    destination, source, _, kind, group, bits = _HEADER.unpack(output[0])
    security = next(name for name, value in SECURITY_BITS.items() if value == bits)
    return Packet(destination, kind, output[1], security, source, group=group)


def seal_frame(scheme: Level, key: bytes, packet: Packet) -> bytes:
    """The bytes after the sync word."""
    (frame,) = run_on_host(find_scheme(scheme).code(), seal_call(key, packet))
    if not frame:
        raise MotebenchError(f"a TinySec payload has at most {MAX_PAYLOAD} bytes")
    return frame


def open_frame(scheme: Level, key: bytes, frame: bytes) -> Packet | None:
    """None for an invalid frame. A plain one opens too: look at the packet's `security`."""
    found = find_scheme(scheme)
    is_plain = len(frame) > 3 and frame[3] & SECURITY_BITS["ae"] == 0
    packet = opened_packet(run_on_host(found.code(), open_call(b"" if is_plain else key, frame)))
    if packet and (packet.security == "ae" or (found.is_aead and not is_plain)):
        return replace(packet, counter=int.from_bytes(frame[4:6], "little"))
    return packet


class FrameTask(CryptoTask):
    """Sealing or opening alone, without the radio."""

    kind = "frame"

    def __init__(self, scheme: Scheme, operation: str, target: str) -> None:
        super().__init__(scheme.algorithm, operation, target)
        self.scheme = scheme
        self.name = f"tinysec-{scheme.algorithm.name}.{operation}"
        self.title = f"TinySec frame, {scheme.algorithm.title}, {operation}"
        if not scheme.is_aead:
            self.standing = Algorithm(bundled()["tinysec-mac"], scheme.algorithm.keyed).standing
        self.factors = (
            Factor("payload", 24, range(MAX_PAYLOAD + 1)),
            Factor("security", "ae", tuple(SECURITY_BITS)),
            Factor("variant", "c", scheme.primitive.variants(self.cpu)),
        )

    def code(self, levels: Levels) -> Code:
        return self.scheme.code(levels["variant"], self.cpu)

    def host_code(self) -> Code:
        return self.scheme.code()

    def trial(self, levels: Levels, random: Random) -> Trial:
        security = str(levels["security"])
        key = b"" if security == "none" else random.randbytes(self.scheme.key_bytes)
        payload = random.randbytes(int(levels["payload"]))
        destination, source = random.getrandbits(16), random.getrandbits(16)
        call = seal_call(key, Packet(destination, random.getrandbits(8), payload, security, source))
        if self.operation == "open":
            call = open_call(key, run_on_host(self.host_code(), call)[0])
        return Trial(call)


def tasks(target: str, added: Sequence[Descriptor] = ()) -> Iterable[Task]:
    for scheme in _schemes(added).values():
        for operation in ("seal", "open"):
            yield FrameTask(scheme, operation, target)
