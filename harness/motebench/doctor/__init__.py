"""Checks each link of a testbed, and names the wire, port or package at fault."""

from motebench.doctor.findings import Finding
from motebench.doctor.visit import examine

__all__ = ["Finding", "examine"]
