"""Each module here defines one `TARGET`."""

import importlib
import pkgutil
from collections.abc import Mapping

from motebench.errors import MotebenchError, unknown
from motebench.firmware.target import Target
from motebench.tasks.model import CPU_OF_TARGET


def _discover() -> dict[str, Target]:
    names = (module.name for module in pkgutil.iter_modules(__path__))
    modules = (importlib.import_module(f"{__name__}.{name}") for name in names)
    found = {module.TARGET.name: module.TARGET for module in modules if hasattr(module, "TARGET")}
    return {name: found[name] for name in CPU_OF_TARGET if name in found}


TARGETS: Mapping[str, Target] = _discover()


def find_target(name: str) -> Target:
    if name not in TARGETS:
        raise MotebenchError(unknown("target", name, TARGETS))
    return TARGETS[name]
