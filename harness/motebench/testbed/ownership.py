"""One process at a time owns each instrument and port of a lab bench."""

import os
import re
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path

from motebench.storage.locks import exclusive
from motebench.testbed.spec import Testbed

# Not under TMPDIR or the build cache, which can differ between two shells of one user.
LOCKS = Path(f"/tmp/motebench-locks-{os.getuid()}")
_LABJACKS = ("t7", "t4")


def claim(testbed: Testbed, exits: ExitStack) -> None:
    """Must come first: opening an instrument resets it."""
    for key, name in sorted(_resources(testbed).items()):
        lock = LOCKS / sha256(key.encode()).hexdigest()[:32]
        exits.enter_context(exclusive(lock, name))


def _resources(testbed: Testbed) -> dict[str, str]:
    resources = {_key(port): f"the port {port}" for mote in testbed.motes for port in mote.ports}
    for spec in testbed.instruments:
        if spec.model in _LABJACKS:
            key = f"{spec.model} {spec.address.upper()} {testbed.served_port}"
        else:
            key = _key(spec.address)
        if key:
            resources[key] = f"the {spec.role} at {spec.address}"
    return resources


def _key(address: str) -> str:
    """The same for every spelling of one device: links, VISA's case, and its default board 0."""
    path = re.sub(r"(?i)^ASRL(/.*?)(::INSTR)?$", r"\1", address)
    if path.startswith("/"):
        return os.path.realpath(path)
    return re.sub(r"^([A-Z]+)0::", r"\1::", address.upper()).removesuffix("::INSTR")
