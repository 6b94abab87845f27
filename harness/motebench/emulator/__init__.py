"""Runs firmware images on emulated motes, and gives their supply current and pin changes."""

from motebench.emulator.bursts import Burst
from motebench.emulator.errors import EmulationError
from motebench.emulator.medium import MAX_NODES, Medium
from motebench.emulator.network import Network
from motebench.emulator.node import Node, Trace

__all__ = ["MAX_NODES", "Burst", "EmulationError", "Medium", "Network", "Node", "Trace"]
