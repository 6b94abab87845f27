"""Runs the emulator on generated images. Each must run, or end in an EmulationError."""

import faulthandler
import functools
import math
import os
import subprocess
import sys
from collections import Counter
from importlib.machinery import ModuleSpec
from pathlib import Path

from fuzz import native
from fuzz.random_images import case
from motebench.boards import load_board
from motebench.emulator import EmulationError, Network

EMULATOR = Path(__file__).parents[2] / "emulator"
HANG_S = 60
board_named = functools.cache(load_board)


def check(number, path):
    """Leaves the image at `path`, and returns how it ended."""
    given = case(number)
    board = board_named(given.board)
    path.write_bytes(given.elf)
    with Network(number) as network:
        try:
            nodes = [network.add(path, board, node_id) for node_id in (1, 2)]
        except EmulationError:
            return "refused"
        try:
            _exercise(network, nodes, given)
        except EmulationError:
            return "stopped with an error"
        for node in nodes:
            assert node.active_cycles <= node.cycles
            assert all(0 <= joules < math.inf for joules in node.energy_j.values())
    return "ran"


def _exercise(network, nodes, given):
    first = nodes[0]
    network.start_burst_log()
    first.start_trace(first.board.marker_pin)
    network.run(given.seconds)
    for node, request in zip(nodes, given.requests, strict=True):
        node.uart_write(request)
    first.drive(first.board.trigger_pin, False)
    network.run(given.seconds)
    first.reset()
    nodes[1].set_power(False)
    nodes[1].set_power(True)
    network.run(0.002)
    trace = first.take_trace()
    assert (trace.times_s[1:] >= trace.times_s[:-1]).all() and (trace.current_a >= 0).all()
    assert all(burst.start_s <= burst.end_s for burst in network.take_bursts())


def run_sanitized(count: int, folder: Path) -> bool:
    sources = sorted(map(str, EMULATOR.rglob("*.c")))
    options = ["-std=c11", "-shared", "-fPIC", "-shared-libsan", f"-I{EMULATOR}"]
    options += [
        "-Dalways_inline=unused",
        "-fno-inline",
    ]  # or it takes minutes to build
    library = native.compile_sanitized([*options, *sources], [EMULATOR])
    name = f"-print-file-name=libclang_rt.asan-{os.uname().machine}.so"
    runtime = subprocess.check_output([native.COMPILER, name], text=True).strip()
    for number in range(300):  # builds the firmware before the sanitizer is preloaded
        case(number)
    folder.mkdir(parents=True, exist_ok=True)
    run = subprocess.run(
        [sys.executable, "-m", "fuzz.images", library, str(count), folder],
        env=os.environ | {"LD_PRELOAD": runtime, "ASAN_OPTIONS": "detect_leaks=0"},
    )
    if run.returncode:
        print(f"images: FAILED; the image and its number are in {folder}")
    return run.returncode == 0


def _main(library, count, folder):
    del os.environ["LD_PRELOAD"]
    name = "motebench._emulator"
    sys.modules[name] = type(sys)(name)
    sys.modules[name].__spec__ = ModuleSpec(name, None, origin=library)
    endings = Counter()
    for number in range(int(count)):
        faulthandler.dump_traceback_later(HANG_S, exit=True)
        Path(folder, "number").write_text(f"{number}\n")
        endings[check(number, Path(folder, "image.elf"))] += 1
    print("images: clean;", ", ".join(f"{n:,} {ending}" for ending, n in endings.items()))


if __name__ == "__main__":
    _main(*sys.argv[1:])
