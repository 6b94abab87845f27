"""`manifest.json`: what was run, with what, and how it ended."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator

FORMAT_VERSION = 1
SIMULATOR = "simulator"  # Avrora's role in `Manifest.instruments`

Slug = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=120)]
Seconds = Annotated[float, Field(ge=0, le=1e12)]
Source = Literal["emulated", "measured"]
Runtime = Literal["builtin", "stock"]


class PointEntry(BaseModel):
    id: Slug  # its folder under captures/
    target: str
    task: str
    levels: dict[str, int | str]
    image: str  # a key of `Manifest.images`
    title: str = ""
    warning: str = ""
    standing: str = ""
    computes: bool = False
    traits: dict[str, str] = {}  # "kind", "cipher" and "mode", where the task has them


class OmittedEntry(BaseModel):
    """A cell of the experiment's grid that cannot be run, shown as a dash."""

    target: str
    task: str
    levels: dict[str, int | str]
    reason: str


class ImageEntry(BaseModel):
    target: str
    name: str
    runtime: Runtime
    rom_bytes: int
    ram_bytes: int
    compilers: dict[str, str]
    flags: list[str]


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    motebench_version: str
    name: Slug
    experiment: dict[str, Any]  # the experiment file, with every override applied
    origin: str  # the bundled name or the path that it was read from
    origin_sha256: str
    testbed: dict[str, Any]
    source: Source
    seed: int = Field(ge=0)
    quick: bool
    started: str
    finished: str | None = None
    errors_sha256: str | None = None  # of errors.json
    points: list[PointEntry] = Field(min_length=1)
    omitted: list[OmittedEntry] = []
    images: dict[str, ImageEntry]  # by SHA-256
    bare_images: dict[str, str] = {}  # by target: the image that ROM and RAM are counted from
    boards: dict[str, dict[str, Any]]
    instruments: dict[str, str]  # identities, by role
    settings: dict[str, dict[str, Any]] = {}  # the meter's, as read back, by point
    failures: dict[str, str] = {}  # the reason, by point
    retries: int = 0
    bench_s: Seconds = 0.0
    wall_s: Seconds = 0.0
    batch: str = ""  # the batch entry that this run belongs to

    @model_validator(mode="after")
    def _images_are_listed(self) -> Self:
        for image in (*(point.image for point in self.points), *self.bare_images.values()):
            if image not in self.images:
                raise ValueError(f"images: one that the run needs is missing: {image[:64]}")
        return self

    @property
    def on_avrora(self) -> bool:
        return SIMULATOR in self.instruments

    @property
    def source_label(self) -> str:
        return f"{self.source} by Avrora" if self.on_avrora else self.source
