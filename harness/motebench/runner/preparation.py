"""Everything that can be checked and built before a run folder exists."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.metadata import version
from random import Random

from motebench.avrora.limits import check_runnable
from motebench.boards import Board
from motebench.errors import MotebenchError
from motebench.experiment.loading import LoadedExperiment
from motebench.experiment.points import Point, expand
from motebench.firmware import Image, build
from motebench.network.checking import check_point
from motebench.network.scenario import Scenario
from motebench.runner.progress import Progress
from motebench.storage.manifest import ImageEntry, Manifest, OmittedEntry, PointEntry
from motebench.storage.run import timestamp
from motebench.tasks.model import EMPTY_CALL, Code, Fields, Levels, Task, Trial
from motebench.testbed.bench import source_of
from motebench.testbed.spec import Testbed

EMPTY_TASK = "empty"


class EmptyTask(Task):
    """Measures the loop and the marker, and the current in sleep."""

    name = title = EMPTY_TASK
    computes = True

    def __init__(self, target: str) -> None:
        self.target = target

    def trial(self, levels: Levels, random: Random) -> Trial:
        return Trial(EMPTY_CALL)

    def check(
        self, levels: Levels, trial: Trial, repeat: int, output: Fields, peer_output: Fields
    ) -> None:
        """It has no output."""


@dataclass(frozen=True)
class Prepared:
    loaded: LoadedExperiment
    testbed: Testbed
    points: list[Point]  # the empty tasks included
    omitted: list[OmittedEntry]
    images: dict[tuple[str, Code], Image]
    boards: dict[str, Board]  # by target
    bare: dict[str, Code]  # by target: what the empty task runs in

    @property
    def first_captures(self) -> int:
        """Before any that a target precision adds."""
        return len(self.points) * self.loaded.experiment.protocol.captures

    @property
    def is_network(self) -> bool:
        return isinstance(self.points[0].task, Scenario)

    def image_of(self, point: Point) -> Image:
        return self.images[point.task.target, point.code]

    def manifest(self, seed: int, instruments: dict[str, str]) -> Manifest:
        loaded, testbed = self.loaded, self.testbed
        bare = {target: self.images[target, code].sha256 for target, code in self.bare.items()}
        return Manifest(
            motebench_version=version("motebench"),
            name=loaded.name,
            experiment=loaded.experiment.model_dump(mode="json"),
            origin=loaded.origin,
            origin_sha256=loaded.sha256,
            testbed=testbed.model_dump(mode="json"),
            source=source_of(instruments),
            seed=seed,
            quick=loaded.quick,
            started=timestamp(),
            points=[_point_entry(point, self.image_of(point)) for point in self.points],
            omitted=self.omitted,
            images={i.sha256: _image_entry(code, i) for (_, code), i in self.images.items()},
            bare_images=bare,
            boards={board.name: board.as_dict() for board in self.boards.values()},
            instruments=instruments,
        )


def prepare(loaded: LoadedExperiment, testbed: Testbed, progress: Progress) -> Prepared:
    expansion = expand(loaded)
    targets = dict.fromkeys(point.task.target for point in expansion.points)
    boards = {target: testbed.board_of(target) for target in targets}
    if isinstance(expansion.points[0].task, Scenario):
        _check_network(loaded, testbed, expansion.points)
        codes = dict.fromkeys((point.task.target, point.code) for point in expansion.points)
        images = _build_all(list(codes), testbed, progress)
        return Prepared(loaded, testbed, expansion.points, expansion.omitted, images, boards, {})
    for point in expansion.points:
        if testbed.kind == "avrora":
            check_runnable(point.task)
        if point.task.needs_peer:
            testbed.check_peer(point.task.name)
    computing = {point.task.target for point in expansion.points if point.task.computes}
    wanted = [(point.task.target, point.code) for point in expansion.points]
    bare = {t: dict(wanted)[t] if _is_ready_made(testbed, t) else Code() for t in targets}
    empties = [Point(EmptyTask(t), {}, code) for t, code in bare.items() if t in computing]
    images = _build_all(list(dict.fromkeys([*bare.items(), *wanted])), testbed, progress)
    points = empties + expansion.points
    return Prepared(loaded, testbed, points, expansion.omitted, images, boards, bare)


def _check_network(loaded: LoadedExperiment, testbed: Testbed, points: list[Point]) -> None:
    for point in points:
        assert isinstance(point.task, Scenario)
        try:
            check_point(point.task, point.levels, loaded.experiment.topology, testbed)
        except MotebenchError as error:
            raise MotebenchError(f"{loaded.origin}: {point.task.name}: {error}") from None


def _is_ready_made(testbed: Testbed, target: str) -> bool:
    """The user names one image, and gives no way to build a bare one."""
    options = testbed.build_options(target)
    return options.image is not None and not options.command


def _build_all(
    wanted: list[tuple[str, Code]], testbed: Testbed, progress: Progress
) -> dict[tuple[str, Code], Image]:
    images = {}
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        built = pool.map(lambda key: build(key[0], key[1], testbed.build_options(key[0])), wanted)
        progress("Building", 0, len(wanted))
        for key, image in zip(wanted, built, strict=True):
            images[key] = image
            progress("Building", len(images), len(wanted))
    finally:
        pool.shutdown(cancel_futures=True)
    return images


def _point_entry(point: Point, image: Image) -> PointEntry:
    task = point.task
    warning, standing = task.security(point.levels)
    return PointEntry(
        id=point.id,
        target=task.target,
        task=task.name,
        levels=point.levels,
        image=image.sha256,
        title=task.title,
        warning=warning,
        standing=standing,
        computes=task.computes,
        traits=point.traits,
    )


def _image_entry(code: Code, image: Image) -> ImageEntry:
    return ImageEntry(
        target=image.target,
        name=code.name,
        runtime=image.runtime,
        rom_bytes=image.rom_bytes,
        ram_bytes=image.ram_bytes,
        compilers=dict(image.compilers),
        flags=list(image.flags),
    )
