"""Virtual instruments, which speak their wire protocols to the real drivers."""

from motebench_instruments.virtual.faults import FAULTS
from motebench_instruments.virtual.probe import Wires
from motebench_instruments.virtual.rack import VirtualRack

__all__ = ["FAULTS", "VirtualRack", "Wires"]
