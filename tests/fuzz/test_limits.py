"""The limits of docs/limits.md: each refusal comes within a cap on memory and time."""

import os
import resource
import subprocess

import pytest

from support.runs import MOTEBENCH, SMALL

MEMORY_BYTES, CPU_S = 400 << 20, 6
VERIFY = "verify given --target mica2-tinysec"
EMULATE = "emulate --board mica2 --seconds"
MANY_LEVELS = SMALL.replace(
    "payload = [8, 24]", ", ".join(f"{name} = {list(range(200))}" for name in "abcdef")
)

CASES = {
    "endless testbed": ("run energy_ae --testbed /dev/zero", "", "limit of 1,000,000 bytes"),
    "endless board": (f"{EMULATE} 1 given --board-file /dev/zero", "", "limit of 1,000,000 bytes"),
    "dotted key": (f"{EMULATE} 1 a --board-file given", "a." * 400_000 + "a=1", "32 levels"),
    "nested plan": ("batch ./given", f"runs = {'[' * 100}{']' * 100}", "32 levels"),
    "long plan": ("batch ./given", '[[runs]]\nexperiments="a"\n' * 1001, "at most 1000"),
    "points": ("run ./given", MANY_LEVELS, "over the limit of 5,000"),
    "motes": ("run ./given", f"{SMALL}[topology]\ngrid = [99999, 99999]", "limit of 1,000"),
    "large vectors": (VERIFY, 10**10, "limit of 16,000,000 bytes"),
    "large image": (f"{EMULATE} 1 given", 10**10, "32 MiB"),
    "nodes": (f"{EMULATE} 1 given:999999999", "", "2048 nodes"),
    "seconds": (f"{EMULATE} 1e9 given", "", "at most 5184000"),
    "long line": ("analyze given", "1" * 2_000_000, "limit of 65536"),
    "large manifest": ("compare . .", 10**10, "limit of 500,000,000 bytes"),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_S, CPU_S))


@pytest.mark.parametrize("name", CASES)
def test_a_refusal_is_quick_and_small(tmp_path, name):
    command, content, cause = CASES[name]
    given = tmp_path / ("manifest.json" if "manifest" in name else "given")
    given.write_text(content if isinstance(content, str) else "")
    if isinstance(content, int):
        os.truncate(given, content)  # a hole, which takes no room
    run = subprocess.run(
        [MOTEBENCH, *command.split()],
        cwd=tmp_path,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "POLARS_MAX_THREADS": "1"},
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1
    assert run.stderr.startswith("motebench: ") and cause in run.stderr
    assert list(tmp_path.iterdir()) == [given]
    given.unlink()
