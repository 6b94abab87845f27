"""The experiments that come with the package."""

from pathlib import Path

from motebench.errors import MotebenchError, unknown
from motebench.paths import EXPERIMENTS


def bundled_files(folder: Path = EXPERIMENTS) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def locate(name: str, kind: str = "experiment", folder: Path = EXPERIMENTS) -> Path:
    """`name` is a bundled name or the path of a TOML file."""
    bundled, path = bundled_files(folder), Path(name)
    if found := bundled.get(name.lower().replace("-", "_")):
        return found
    if path.is_file():
        return path
    if name and path.is_dir():
        raise MotebenchError(f"{name} is a folder, where a TOML file is needed")
    if path.suffix.lower() == ".toml" or "/" in name:
        raise MotebenchError(f"{name}: no such {kind} file")
    raise MotebenchError(unknown(kind, name, bundled))
