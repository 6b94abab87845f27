"""Takes the packet logs out of a run folder."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from motebench.errors import MotebenchError, unknown
from motebench.network.recording import read_recording
from motebench.network.scenarios import is_scenario
from motebench.storage.captures import stored_files
from motebench.storage.files import write_atomically
from motebench.storage.manifest import PointEntry
from motebench.storage.run import Run
from motebench.tasks.model import Level

Where = Mapping[str, Sequence[Level]]


def export_packets(run: Run, folder: Path, where: Where) -> Iterator[str]:
    """Writes POINT-INDEX.pcap for each replicate, and gives a line about each."""
    for point in _chosen(run, where):
        levels = " ".join(f"{name}={level}" for name, level in point.levels.items())
        for index, stored in stored_files(run.point_folder(point.id)).items():
            recording = read_recording(stored)
            if not recording.packets:
                raise MotebenchError(
                    f"{run.folder} has no packet log: only the virtual bench records the air"
                )
            write_atomically(path := folder / f"{point.id}-{index:04d}.pcap", recording.packets)
            lost = recording.packets_left_out
            yield f"{path}  {levels}" + (f"  (without its last {lost:,} packets)" if lost else "")


def _chosen(run: Run, where: Where) -> list[PointEntry]:
    points = [point for point in run.manifest.points if is_scenario(point.task)]
    if not points:
        raise MotebenchError(f"{run.folder} is not a run of a network experiment")
    names = dict.fromkeys(["task", *(name for point in points for name in point.levels)])
    for name, levels in where.items():
        if name not in names:
            raise MotebenchError(f"--where: {unknown('factor', name, names)}")
        points = [p for p in points if {"task": p.task, **p.levels}.get(name) in levels]
    if not points:
        raise MotebenchError("--where: no point has all of these levels")
    return points
