"""Talks to the benchmark application on a mote, real or emulated."""

from motebench.mote.client import Link, Mote
from motebench.mote.errors import GarbledFrame, MoteReset, MoteSilent, Refused
from motebench.mote.protocol import Greeting, Reply

__all__ = [
    "GarbledFrame",
    "Greeting",
    "Link",
    "Mote",
    "MoteReset",
    "MoteSilent",
    "Refused",
    "Reply",
]
