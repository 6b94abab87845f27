"""A run folder, `results/EXP/RUN_ID/`."""

import itertools
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from motebench.analysis.capture import Capture
from motebench.errors import MotebenchError
from motebench.settings_file import validate
from motebench.storage.captures import read_capture, stored_files
from motebench.storage.files import MAX_FILE_BYTES, PARTIAL_SUFFIX, write_atomically
from motebench.storage.manifest import FORMAT_VERSION, Manifest
from motebench.storage.summary import Row, read_summary, write_summary
from motebench.user_files import read_json


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Run:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest

    @classmethod
    def create(cls, results: Path, manifest: Manifest) -> "Run":
        """The folder appears with its manifest in it, or not at all."""
        parent = results / manifest.name
        parent.mkdir(parents=True, exist_ok=True)
        stem = datetime.fromisoformat(manifest.started).strftime("%Y%m%d-%H%M%S")
        staging = Path(tempfile.mkdtemp(PARTIAL_SUFFIX, ".", parent))
        try:
            cls(staging / stem, manifest).save_manifest()
            return cls(_move_to_free_name(staging / stem, parent), manifest)
        finally:
            shutil.rmtree(staging)

    @classmethod
    def open(cls, folder: Path) -> "Run":
        """`folder` is a run, or an experiment's folder, which stands for its newest run."""
        path = folder / "manifest.json"
        if not path.is_file():
            if runs := runs_in(folder):
                return runs[-1]
            raise MotebenchError(f"{folder} is not a run folder: it has no manifest.json")
        data = read_json(path, MAX_FILE_BYTES)
        try:
            if data["format_version"] > FORMAT_VERSION:
                raise MotebenchError(
                    f"{folder} has format version {data['format_version']}, and this motebench "
                    f"reads up to {FORMAT_VERSION}: upgrade it"
                )
            return cls(folder, validate(Manifest, data, f"{path} is damaged"))
        except (KeyError, TypeError):
            raise MotebenchError(f"{path} is damaged: it states no format_version") from None

    @property
    def finished(self) -> bool:
        return self.manifest.finished is not None

    @cached_property
    def rows(self) -> list[Row]:
        if not self.finished:
            raise MotebenchError(f"{self.folder} is unfinished: motebench resume {self.folder}")
        try:
            rows = read_summary(self.folder, self.manifest.errors_sha256)
        except (ValueError, KeyError, TypeError, RecursionError, MotebenchError) as error:
            raise MotebenchError(
                f"{self.folder / 'errors.json'} is damaged: {error}. "
                f"Make it again with: motebench report --reanalyse {self.folder}"
            ) from None
        self._check_agreement(rows)
        return rows

    def _check_agreement(self, rows: Sequence[Row]) -> None:
        """Captions come from the manifest and figures from the rows, so both must say the same."""
        manifest = self.manifest
        stated = {
            p.id: (p.target, p.task, p.levels, manifest.source, manifest.images[p.image].runtime)
            for p in manifest.points
        }
        for row in rows:
            if stated.get(row.point) != (row.target, row.task, row.levels, row.source, row.runtime):
                raise MotebenchError(
                    f"{self.folder / 'manifest.json'} is damaged: it disagrees with the "
                    f"results about {row.point}"
                )

    def raise_for_failures(self) -> None:
        if failures := self.manifest.failures:
            count = f"{len(failures)} of {len(self.manifest.points)}"
            lines = "".join(f"\n  {point}: {reason}" for point, reason in failures.items())
            raise MotebenchError(f"{count} points of {self.folder} failed:{lines}")

    def point_folder(self, point: str) -> Path:
        return self.folder / "captures" / point

    def captures(self, point: str) -> Iterator[Capture]:
        return map(read_capture, stored_files(self.point_folder(point)).values())

    def save_manifest(self) -> None:
        text = self.manifest.model_dump_json(indent=1)
        write_atomically(self.folder / "manifest.json", f"{text}\n".encode())

    def finish(self, rows: Sequence[Row]) -> None:
        """The manifest goes last, so a run that says it is finished has its summary."""
        self.manifest.errors_sha256 = write_summary(self.folder, rows)
        self.rows = list(rows)
        self.manifest.finished = self.manifest.finished or timestamp()
        self.save_manifest()


def _move_to_free_name(folder: Path, parent: Path) -> Path:
    for number in itertools.count(1):
        target = parent / (folder.name if number == 1 else f"{folder.name}-{number}")
        try:
            return folder.rename(target)
        except OSError:
            if not target.exists():
                raise
    raise AssertionError


def runs_in(folder: Path) -> list[Run]:
    """The runs of one experiment, oldest first."""
    runs = [Run.open(path.parent) for path in folder.glob("[!.]*/manifest.json")]
    return sorted(runs, key=lambda run: run.manifest.started)


def newest_finished(results: Path) -> list[Run]:
    """The newest finished run of each experiment under `results`."""
    newest = {}
    for folder in sorted(results.glob("[!.]*/")):
        for run in runs_in(folder):
            if run.finished and run.manifest.name == folder.name:
                newest[folder.name] = run
    return list(newest.values())
