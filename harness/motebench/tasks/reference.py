"""Reference answers from a host build of the portable C.

Each call is a process of its own: it starts from clean memory, and a crash or an endless loop
in a user's code becomes a message.
"""

import hashlib
import io
import os
import re
import shlex
import signal
import struct
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from motebench.errors import MotebenchError
from motebench.paths import FIRMWARE, cache_folder
from motebench.tasks.model import FIRST_COMPUTE_TASK, Call, Code, Fields

COMMON = FIRMWARE / "common"
REFUSED = 3  # the exit status in host_main.c
TIME_LIMIT_S = 20


def run_on_host(code: Code, call: Call, repeat: int = 1) -> Fields:
    request = struct.pack("=3H", call.task_id - FIRST_COMPUTE_TASK, repeat, len(call.fields))
    request += b"".join(struct.pack("=H", len(field)) + field for field in call.fields)
    try:
        result = subprocess.run(
            [_program(code)], input=request, capture_output=True, timeout=TIME_LIMIT_S
        )
    except subprocess.TimeoutExpired:
        raise MotebenchError(f"{code.name} did not end in {TIME_LIMIT_S} s on the host") from None
    if result.returncode == REFUSED:
        sizes = ", ".join(str(len(field)) for field in call.fields)
        raise MotebenchError(f"{code.name} refuses this input (fields of {sizes} bytes)")
    if result.returncode != 0 or not result.stdout:
        status = result.returncode
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        details = result.stderr.decode(errors="replace")[-2000:]
        raise MotebenchError(f"{code.name} crashed on the host: {cause}\n{details}".strip())
    return _read_fields(io.BytesIO(result.stdout))


def _read_fields(reply: io.BytesIO) -> Fields:
    def word() -> int:
        return int(struct.unpack("=H", reply.read(2))[0])

    return tuple(reply.read(word()) for _ in range(word()))


@cache
def _program(code: Code) -> Path:
    command = [
        *shlex.split(os.environ.get("CC") or "cc"),
        *("-std=gnu11", "-O1", "-Werror=implicit-function-declaration"),
        *(f"-D{name}={value}" for name, value in code.defines),
        *(f"-I{folder}" for folder in (COMMON, *code.include_folders)),
        *(str(source) for source in (*code.sources, COMMON / "tasks" / "host_main.c")),
    ]
    folder = cache_folder() / "host" / _digest("\0".join(command).encode())
    listing = folder / "inputs"
    if listing.exists() and (program := folder / _contents_digest(listing)).exists():
        return program
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        (scratch / "inputs").write_bytes(_compile(code, [*command, "-MM"]))
        program = folder / _contents_digest(scratch / "inputs")
        _compile(code, [*command, "-o", str(scratch / "program")])
        (scratch / "program").replace(program)
        (scratch / "inputs").replace(listing)
    return program


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def _contents_digest(listing: Path) -> str:
    """Of every file that the compiler's make rules name."""
    words = re.findall(r"(?:\\.|[^\s\\])+", os.fsdecode(listing.read_bytes()))
    names = {re.sub(r"[\\$]([ #$])", r"\1", word) for word in words if not word.endswith(".o:")}
    paths = [Path(name) for name in sorted(names)]
    return _digest(b"\0".join(path.read_bytes() if path.exists() else b"" for path in paths))


def _compile(code: Code, command: list[str]) -> bytes:
    try:
        result = subprocess.run(command, capture_output=True)
    except FileNotFoundError:
        raise MotebenchError(f"no C compiler {command[0]!r}; run `motebench setup`") from None
    if result.returncode != 0:
        details = result.stderr.decode(errors="replace").strip()
        raise MotebenchError(f"{code.name} does not compile on the host:\n{details}")
    return result.stdout
