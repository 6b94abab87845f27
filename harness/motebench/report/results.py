"""A run's rows, arranged as reports want them: by point, filtered, grouped and labelled."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from motebench.analysis.uncertainty import Estimate
from motebench.experiment.model import Battery, Experiment
from motebench.experiment.published import Published
from motebench.formatting import rounded
from motebench.report.derived import with_derived
from motebench.report.document import DASH, Cell
from motebench.settings_file import validate
from motebench.storage.manifest import PointEntry
from motebench.storage.run import Run
from motebench.storage.summary import Row
from motebench.tasks.algorithm import MODE_KINDS

Level = int | str
Key = tuple[Level | None, ...]
Where = Mapping[str, Sequence[Level]]

METRIC_TITLES = {
    "energy": "Energy",
    "net_energy": "Energy above idle",
    "idle_current": "Idle current",
    "rom": "ROM",
    "ram": "RAM",
    "peak_ram": "RAM and stack",
    "payload_rate": "Throughput",
    "per_battery": "Per battery",
    "payload": "Payload (B)",
    "bits": "Modulus (bits)",
    "exponent": "Exponent (bits)",
    "image_rom": "ROM",
    "image_ram": "RAM",
    "key_ram": "RAM for keys",
    "mac_time": "MAC time",
}
_TARGET_TITLES = {
    "mica2-tinysec": "Mica2, TinySec",
    "telosb-tinyos": "TelosB, TinyOS",
    "telosb-contiki": "TelosB, Contiki",
}
_LEVEL_TITLES = {
    ("security", "none"): "No security",
    ("security", "auth"): "Auth",
    ("security", "ae"): "AE",
    ("variant", "c"): "C",
    ("variant", "asm"): "Assembly",
}
# What still tells tasks apart once that part of their name is given.
_REST_OF_TASK = {
    "task": (),
    "algorithm": ("operation",),
    "cipher": ("mode", "operation"),
    "mode": ("cipher", "operation"),
    "operation": ("algorithm",),
}
_COUNTS = {"payload": "{} B", "bits": "{}-bit modulus", "exponent": "{}-bit exponent"}


def title_of(name: str) -> str:
    """Of a metric or a factor."""
    return METRIC_TITLES.get(name) or name.replace("_", " ").capitalize()


def in_a_sentence(title: str) -> str:
    return title if title[:2].isupper() else title[:1].lower() + title[1:]


def coordinates(target: str, task: str, levels: Mapping[str, Level]) -> dict[str, Level]:
    """All that a report can group or select a point by."""
    algorithm, _, operation = task.partition(".")
    return {
        "target": target,
        "task": task,
        "algorithm": algorithm,
        "operation": operation,
        **levels,
    }


@dataclass(frozen=True)
class PointResult:
    """`rows` is empty for a point that failed."""

    entry: PointEntry
    rows: dict[str, Row]
    runtime: str
    among_other_runtimes: bool  # so that the caption alone would not say which is which
    titles: Mapping[str, Mapping[str, str]]  # the experiment's own, by factor and level

    @cached_property
    def coordinates(self) -> dict[str, Level]:
        entry = self.entry
        return coordinates(entry.target, entry.task, {**entry.traits, **entry.levels})

    def level(self, name: str) -> Level | None:
        return self.coordinates.get(name)

    def key(self, names: Iterable[str]) -> Key:
        return tuple(map(self.level, names))

    def label(self, name: str) -> str:
        if (level := self.level(name)) is None:
            return "–"
        text = self.titles.get(name, {}).get(str(level)) or self._usual_title(name, str(level))
        if name == "target" and self.among_other_runtimes:
            return f"{text} ({self.runtime})"
        return f"{text} ({self.entry.warning})" if self.carries_warning(name) else text

    def carries_warning(self, name: str) -> bool:
        """Whether the label for `name` has the point's warning, as one that names its algorithm."""
        naming = ("scheme",) if "scheme" in self.entry.levels else ("task", "algorithm", "mode")
        return bool(self.entry.warning) and name in naming

    def _usual_title(self, name: str, level: str) -> str:
        entry = self.entry
        algorithm = entry.title.rpartition(", ")[0] if entry.traits else ""
        own = {"target": _TARGET_TITLES.get(level), "task": entry.title, "algorithm": algorithm}
        if entry.traits.get("kind") == "cipher":
            own["cipher"] = algorithm
        elif entry.traits.get("kind") in MODE_KINDS:
            own["mode"], _, own["cipher"] = algorithm.partition(" with ")
        return own.get(name) or _LEVEL_TITLES.get((name, level), level)

    def labels(self, names: Iterable[str]) -> str:
        """For a legend or an axis, where a bare number would not say what it counts."""
        return ", ".join(
            _COUNTS.get(name, "{1} {0}").format(level, name)
            if self.label(name) == str(level) and isinstance(level, int)
            else self.label(name)
            for name in names
            if (level := self.level(name)) is not None
        )

    def matches(self, where: Where) -> bool:
        """The level "" stands for a point without that factor."""
        return all(self.coordinates.get(name, "") in levels for name, levels in where.items())


class Results:
    def __init__(self, run: Run, battery: Mapping[str, str] | None = None) -> None:
        """`battery` overrides keys of the experiment's table of that name."""
        self.run, manifest = run, run.manifest
        self.experiment = validate(Experiment, manifest.experiment, str(run.folder))
        assumed = {**self.experiment.battery.model_dump(), **(battery or {})}
        self.battery = validate(Battery, assumed, "--battery")
        rows: dict[str, dict[str, Row]] = {}
        for row in run.rows:
            rows.setdefault(row.point, {})[row.metric] = row
        runtimes = {sha256: image.runtime for sha256, image in manifest.images.items()}
        mixed = len(set(runtimes.values())) > 1
        self.points = [
            PointResult(
                entry,
                with_derived(rows.get(entry.id, {}), self.battery),
                runtimes[entry.image],
                mixed,
                self.experiment.labels,
            )
            for entry in manifest.points
            if "." in entry.task  # the empty task is no result
        ]

    @property
    def title(self) -> str:
        return self.experiment.title or self.experiment.name

    def select(self, where: Where) -> list[PointResult]:
        return [point for point in self.points if point.matches(where)]

    def published(
        self, point: PointResult, metric: str, relative_to: Mapping[str, Level] | None = None
    ) -> Published | None:
        entry = point.entry
        place = entry.target, entry.task, entry.levels
        return self.experiment.published_for(*place, metric, relative_to)

    def increase(
        self, point: PointResult, metric: str, relative_to: Mapping[str, Level]
    ) -> Estimate | None:
        """As a fraction, over the point's counterpart."""
        reference = self.counterpart(point, relative_to)
        row, base = point.rows.get(metric), reference and reference.rows.get(metric)
        if not row or not base or not base.estimate.value:
            return None
        return row.estimate / base.estimate - 1.0

    def counterpart(self, point: PointResult, levels: Mapping[str, Level]) -> PointResult | None:
        """The other point that differs from `point` only in having `levels`."""
        what = next((rest for name, rest in _REST_OF_TASK.items() if name in levels), ("task",))
        names = [n for n in ("target", *what, *point.entry.levels) if n not in levels]
        candidates = self.select({name: [level] for name, level in levels.items()})
        alike = [other for other in candidates if other.key(names) == point.key(names)]
        if not alike and len(candidates) == 1:
            alike = candidates
        return alike[0] if alike and alike[0] is not point else None

    def provenance(self, points: Iterable[PointResult] | None = None) -> str:
        """The sentence that every caption ends with."""
        manifest = self.run.manifest
        runtimes = sorted({point.runtime for point in (self.points if points is None else points)})
        runtime, quick = " and ".join(runtimes), ", quick protocol" if manifest.quick else ""
        return f"Figures are {manifest.source_label}, on the {runtime} runtime{quick}."

    def caption(self, text: str, points: Iterable[PointResult], intervals: bool = True) -> str:
        note = "Intervals are 99%." if intervals else ""
        return " ".join(filter(None, (text, self.provenance(points), note)))


def joint_provenance(runs: Sequence[Results]) -> str:
    """Where the runs differ, each experiment's own captions say which applies."""
    if len(sentences := {results.provenance() for results in runs}) == 1:
        return sentences.pop()
    manifests = [results.run.manifest for results in runs]
    sources = " or ".join(sorted({manifest.source_label for manifest in manifests}))
    runtimes = " or ".join(sorted({point.runtime for results in runs for point in results.points}))
    quick = ", some by the quick protocol" if any(manifest.quick for manifest in manifests) else ""
    return f"Figures are {sources}, on the {runtimes} runtime{quick}."


def distinguishing(points: Sequence[PointResult], given: Sequence[str]) -> list[str]:
    """The further names, beyond `given`, that it takes to tell `points` apart."""
    names = list(given)
    factors = dict.fromkeys(name for point in points for name in point.entry.levels)
    shared = [name for name in factors if all(name in point.entry.levels for point in points)]
    for name in ("task", *shared, "target", *factors):
        if len(grouped(points, [*names, name])) > len(grouped(points, names)):
            names.append(name)
    return names[len(given) :]


def grouped(points: Iterable[PointResult], names: Sequence[str]) -> dict[Key, list[PointResult]]:
    groups: dict[Key, list[PointResult]] = {}
    for point in points:
        groups.setdefault(point.key(names), []).append(point)
    return groups


def nested(points: Sequence[PointResult], names: Sequence[str]) -> list[list[PointResult]]:
    """Groups, outermost name first, with each name's levels in the order of the experiment."""
    orders = [{key: n for n, (key,) in enumerate(grouped(points, [name]))} for name in names]
    groups = grouped(points, names)
    keys = sorted(groups, key=lambda key: [o[level] for o, level in zip(orders, key, strict=True)])
    return [groups[key] for key in keys]


def number_cell(value: float | None, half_width: float = 0.0, signed: bool = False) -> Cell:
    """`signed` is for a percentage change."""
    if value is None:
        return DASH
    step = 10 ** max(0, math.floor(math.log10(half_width or 1)) - 1)
    if step > 1:
        text, plus_minus = rounded(round(value / step) * step, math.ceil(half_width / step) * step)
    elif signed and not half_width:
        text, plus_minus = f"{value:z,.1f}", ""
    elif not half_width and not float(value).is_integer():
        text, plus_minus = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}", ""
    else:
        text, plus_minus = rounded(value, half_width)
    text = f"+{text}" if signed and value > 0 else text.replace("-", "−")
    return Cell(text, plus_minus, value, half_width or None)


def estimate_cell(estimate: Estimate | None, size: float = 1.0, signed: bool = False) -> Cell:
    """`size` is that of the column's unit, in SI."""
    if estimate is None:
        return DASH
    return number_cell(estimate.value / size, estimate.half_width / size, signed)


def published_cell(published: Published, size: float) -> Cell:
    return quoted_cell(
        published.value / size, published.plus_minus / size, bool(published.table.relative_to)
    )


def quoted_cell(value: float, half_width: float = 0.0, signed: bool = False) -> Cell:
    text = ("+" if signed and value > 0 else "") + _plain(value)
    return Cell(text, _plain(half_width) if half_width else "", value, half_width or None)


def _plain(value: float) -> str:
    """With the paper's digits, or three where a change of unit makes endless ones."""
    exact = math.isclose(float(f"{value:.6g}"), value, rel_tol=1e-12)
    digits = max(6 if exact else 3, len(f"{abs(value):.0f}"))
    return f"{Decimal(f'{value:.{digits}g}'):,f}".replace("-", "−")
