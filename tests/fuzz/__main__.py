"""`make fuzz`: runs the named targets, or all. Corpora, logs and findings stay in build/fuzz/."""

import argparse
import importlib
import math
import os
import re
import resource
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from fuzz import native
from motebench.tasks.tinysec import schemes

OUTPUT = Path("build/fuzz")
HANG_S = 60
PYTHON_TARGETS = ("capture_text", "capture_stored", "scpi_replies", "mote_host")
C_TARGETS = {
    "mote_firmware": lambda: map(native.mote_firmware, native.TASKS),
    "tinysec_receiver": lambda: map(native.tinysec_receiver, schemes()),
}
TARGETS = (*PYTHON_TARGETS, *C_TARGETS, "images")


def run_libfuzzer(name: str, command: Sequence[str], seeds: Iterable[bytes], cpu_s: int) -> bool:
    """libFuzzer's own limit is wall time, so the kernel's limit on CPU time ends the run."""
    folder = OUTPUT / name
    (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(seeds):
        (corpus / f"seed-{index}").write_bytes(seed)

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_s, cpu_s + 10))

    options = [f"-timeout={HANG_S}", f"-artifact_prefix={folder}/", str(corpus)]
    with (folder / "log").open("wb") as log, TemporaryDirectory() as scratch:
        environment = os.environ | {"TMPDIR": scratch}  # a killed target cannot tidy up
        run = subprocess.run(
            [*command, *options], stdout=log, stderr=log, env=environment, preexec_fn=limit
        )
    text = (folder / "log").read_text(errors="replace")
    progress = re.findall(r"^#(\d+)\s.*cov: (\d+)", text, re.MULTILINE)
    if run.returncode != -signal.SIGXCPU or not progress:
        print(f"{name}: FAILED; see {folder}\n{text[-3000:]}", flush=True)
        return False
    inputs, edges = map(int, progress[-1])
    print(f"{name}: clean, {cpu_s} s of CPU, {inputs:,} inputs or more, {edges} edges", flush=True)
    return True


def run_target(name: str, cpu_s: int, images: int) -> Iterator[bool]:
    if name in PYTHON_TARGETS:
        seeds = importlib.import_module(f"fuzz.{name}").seeds()
        yield run_libfuzzer(name, [sys.executable, "-m", "fuzz.guided", name], seeds, cpu_s)
    elif name in C_TARGETS:
        programs = list(C_TARGETS[name]())
        for each in programs:
            share_s = math.ceil(cpu_s / len(programs))
            yield run_libfuzzer(f"{name}/{each.name}", [str(each.build())], each.seeds, share_s)
    else:
        from fuzz.images import run_sanitized

        yield run_sanitized(images, OUTPUT / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=600, help="of CPU for each parser")
    parser.add_argument("--images", type=int, default=10_000)
    given = parser.parse_args()
    if set(given.targets) - set(TARGETS) or min(given.seconds, given.images) < 1:
        parser.error(f"the targets are {', '.join(TARGETS)}, and numbers are above 0")
    os.environ.update(POLARS_MAX_THREADS="1", OPENBLAS_NUM_THREADS="1")
    names = given.targets or TARGETS
    results = [ok for name in names for ok in run_target(name, given.seconds, given.images)]
    sys.exit(0 if all(results) else 1)


main()
