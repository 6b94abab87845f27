"""Builds C under the address and undefined-behaviour sanitizers, and describes the C targets."""

import hashlib
import struct
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from motebench.mote.protocol import Kind, pack_run
from motebench.paths import FIRMWARE, cache_folder
from motebench.tasks import complete_levels, find_task, tinysec
from motebench.tasks.model import Code
from motebench.tasks.symmetric import CryptoTask

HERE = Path(__file__).parent
COMMON = FIRMWARE / "common"
COMPILER = "clang-19"
SANITIZE = ("-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")

# One task for each kind of table.
TASKS = (
    "gcm-aes128.decrypt",
    "tinysec-cbc-skipjack.open",
    "aes128.encrypt",
    "cbc-aes128.decrypt",
    "marvin.tag",
    "ecdh-sect163k1.agree",
    "dh-oakley.agree",
)


@dataclass(frozen=True)
class Program:
    name: str
    code: Code
    seeds: tuple[bytes, ...]

    def build(self) -> Path:
        arguments = [
            *("-std=gnu11", "-fsanitize=fuzzer", "-fsanitize-address-use-after-return=never"),
            *(f"-D{name}={value}" for name, value in self.code.defines),
            *(f"-I{folder}" for folder in (COMMON, COMMON / "bench", *self.code.include_folders)),
            *map(str, self.code.sources),
        ]
        return compile_sanitized(arguments, [HERE, COMMON])


def compile_sanitized(arguments: list[str], source_folders: list[Path]) -> Path:
    command = [COMPILER, *SANITIZE, *arguments]
    digest = hashlib.sha256("\0".join(command).encode())
    for folder in source_folders:
        for source in sorted(folder.rglob("*.[ch]")):
            digest.update(source.read_bytes())
    built = cache_folder() / "fuzz" / digest.hexdigest()[:24]
    if not built.exists():
        built.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([*command, "-o", built.with_suffix(".new")], check=True)
        built.with_suffix(".new").replace(built)
    return built


def tinysec_receiver(scheme: str) -> Program:
    code = tinysec.tinysec_code(scheme, "c", "host")
    packets = [
        bytes([security, size]) + Random(size).randbytes(7 + size)
        for security in range(3)
        for size in (0, 7, 8, 17, 29)
    ]
    changes = (b"", b"\0\x01", b"\xff", b"\0\0\0\0\x40", bytes(8) + b"\x80")
    return Program(
        scheme,
        replace(code, sources=(*code.sources, HERE / "tinysec_receiver.c")),
        tuple(packet + change for packet in packets for change in changes),
    )


def mote_firmware(task_name: str) -> Program:
    task = find_task(task_name, "mica2-tinysec")
    levels = complete_levels(task, {"variant": "c"})
    code = task.host_code() if isinstance(task, CryptoTask) else task.code(levels)
    call = task.trial(levels, Random(1)).call
    request = bytes([Kind.RUN, 1]) + pack_run(call, 1, 0, False, False)
    bodies = (request, request[:-3], request * 20, bytes([Kind.HELLO, 2]))
    return Program(
        task_name,
        replace(code, sources=(*code.sources, COMMON / "bench/frame.c", HERE / "mote_firmware.c")),
        tuple(
            struct.pack("<?H", framed, len(body)) + body
            for body in bodies
            for framed in (False, True)
        ),
    )
