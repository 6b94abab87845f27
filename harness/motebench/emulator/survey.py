"""Runs images for a while and sums up what each node did."""

import math
import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from motebench.boards import Board
from motebench.emulator.medium import MAX_NODES
from motebench.emulator.network import MAX_SECONDS, Network
from motebench.emulator.node import Node
from motebench.errors import MotebenchError

FIRST_STEP_S = 0.01  # also lets the UART of an ended node drain


def expand_counts(arguments: Sequence[str]) -> list[Path]:
    """One path for each node, from arguments of the form IMAGE or IMAGE:COUNT."""
    paths: list[Path] = []
    for argument in arguments:
        match = None if Path(argument).is_file() else re.fullmatch(r"(.+):(-?\d{1,9})", argument)
        name, count = (match[1], int(match[2])) if match else (argument, 1)
        if count < 1 or len(paths) + count > MAX_NODES:
            raise MotebenchError(
                f"{argument}: a count is at least 1, and a network has {MAX_NODES} nodes at most"
            )
        paths += [Path(name)] * count
    return paths


def survey(
    images: Sequence[Path], board: Board, seconds: float, seed: int = 0, stagger_s: float = 0.0
) -> dict[str, Any]:
    """Stops early once every node has ended."""
    if not 0 < seconds <= MAX_SECONDS:
        raise MotebenchError(
            f"--seconds must be above 0 and at most {MAX_SECONDS}, not {seconds:g}"
        )
    if not 0 <= stagger_s < math.inf:
        raise MotebenchError(f"--stagger must be 0 or more seconds, not {stagger_s:g}")
    starts = random.Random(seed)
    with Network(seed) as network:
        for index, image in enumerate(images):
            network.add(image, board, index, starts.uniform(0, stagger_s) if index else 0)
        ended = False
        while not ended and seconds - network.now > 1e-9:
            ended = all(node.ended for node in network.nodes)
            network.run(min(seconds - network.now, max(FIRST_STEP_S, network.now / 100)))
        nodes = [_summary(node) for node in network.nodes]
        return {"board": board.name, "source": "emulated", "seconds": network.now, "nodes": nodes}


def _summary(node: Node) -> dict[str, Any]:
    return {
        "id": node.index,
        "image": str(node.path),
        "ended": node.ended,
        "cycles": node.cycles,
        "active_cycles": node.active_cycles,
        "energy_j": node.energy_j,
        "radio_bytes_sent": node.radio_bytes_sent,
        "radio_bytes_received": node.radio_bytes_received,
        "uart": node.uart_read().decode("latin-1"),
    }
