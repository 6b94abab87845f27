"""Where the bundled files and the build cache are."""

import os
from pathlib import Path

import motebench_experiments
import motebench_firmware

FIRMWARE = Path(motebench_firmware.__file__).parent
EXPERIMENTS = Path(motebench_experiments.__file__).parent


def cache_folder() -> Path:
    """Holds compilers and built images. Deleting it loses nothing but time."""
    if chosen := os.environ.get("MOTEBENCH_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "motebench"
