"""Builds the image that a target runs."""

import importlib
from typing import TYPE_CHECKING, Any

from motebench.firmware.image import BuildOptions, Image

if TYPE_CHECKING:
    from motebench.firmware.builder import build
    from motebench.firmware.stock import export
    from motebench.firmware.targets import TARGETS

__all__ = ["TARGETS", "BuildOptions", "Image", "build", "export"]

# These bring in the task catalogue, which `motebench setup` should not wait for.
_LATE = {"build": "builder", "export": "stock", "TARGETS": "targets"}


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"{__name__}.{_LATE[name]}"), name)
