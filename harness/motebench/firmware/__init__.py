"""Builds the image that a target runs."""

from motebench.firmware.builder import build
from motebench.firmware.image import BuildOptions, Image
from motebench.firmware.stock import export
from motebench.firmware.targets import TARGETS

__all__ = ["TARGETS", "BuildOptions", "Image", "build", "export"]
