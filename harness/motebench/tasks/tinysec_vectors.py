"""Known answers for whole TinySec frames."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from motebench.errors import WrongOutput, unknown
from motebench.tasks import tinysec
from motebench.tasks.model import Cpu
from motebench.tasks.tinysec import MAC_BYTES, MAX_PAYLOAD, Packet, Scheme
from motebench.tasks.vectors import BadVector, Execute, Skipped, Vector, VectorCheck, expect

SHIPPED_SCHEMES = {"plain": "cbc-skipjack", "skipjack": "cbc-skipjack", "rc5": "cbc-rc5-32-12"}


def checks(cpu: Cpu) -> Mapping[str, VectorCheck]:
    names = {name: name for name in tinysec.schemes()} | SHIPPED_SCHEMES
    return {f"tinysec-{name}": partial(_check, scheme, cpu) for name, scheme in names.items()}


def _number(vector: Vector, name: str, size: int, default: bytes | None = None) -> int:
    value = vector.hex(name, default)
    if len(value) > size:
        raise BadVector(f"{name!r} has {len(value)} bytes, more than {size}")
    return int.from_bytes(value, "big")


def _packet(vector: Vector) -> Packet:
    security = vector.text("mode").lower() if "key" in vector.fields else "none"
    if security not in tinysec.SECURITY_BITS:
        raise BadVector(unknown("mode", security, tinysec.SECURITY_BITS))
    payload, filler = vector.hex("payload"), vector.hex("pad", b"")
    if len(payload) + len(filler) > MAX_PAYLOAD:
        raise BadVector(f"'payload' and 'pad' have more than {MAX_PAYLOAD} bytes")
    return Packet(
        destination=_number(vector, "dst", 2),
        type=_number(vector, "type", 1),
        payload=payload,
        security=security,
        source=_number(vector, "src", 2, b""),
        counter=_number(vector, "counter", 2, b""),
        group=_number(vector, "group", 1) if security == "none" else 0,
        filler=filler,
    )


def _key(scheme: Scheme, vector: Vector) -> bytes:
    key = vector.hex("key")
    if not key or len(key) not in (scheme.key_bytes, 2 * scheme.algorithm.keyed.short_key_bytes):
        raise BadVector(f"'key' has {len(key)} bytes; the scheme takes {scheme.key_bytes}")
    return key


def _check(name: str, cpu: Cpu, vector: Vector, variant: str, execute: Execute) -> None:
    scheme = tinysec.find_scheme(name)
    if variant not in scheme.primitive.variants(cpu):
        raise Skipped("no assembly for this processor")
    code, packet = scheme.code(variant, cpu), _packet(vector)
    key = b"" if packet.security == "none" else _key(scheme, vector)
    (frame,) = execute(code, tinysec.seal_call(key, packet))
    sent = bytearray(frame)
    if "stale" in vector.fields and (packet.security, packet.payload) == ("auth", b""):
        # TinyOS 1.x sends a leftover byte in place of this frame's first MAC byte.
        sent[-MAC_BYTES] = _number(vector, "stale", 1)
    expect("the frame", bytes(sent), vector.hex("frame"))

    def opened(received: bytes) -> Packet | None:
        call = tinysec.open_call(key, received, tinysec.OPEN_BYTEWISE)
        return tinysec.opened_packet(execute(code, call))

    if opened(frame) != replace(packet, counter=0, filler=b""):
        raise WrongOutput("the frame does not open to the packet that was sealed")
    changed = bytearray(frame)
    changed[frame[-1] % len(frame)] ^= 1 << frame[-2] % 8  # another bit for each vector
    if opened(bytes(changed)) is not None:
        raise WrongOutput(f"the changed frame {changed.hex()} is accepted")
