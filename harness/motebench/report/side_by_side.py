"""Two runs side by side, with ratios and intervals."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from motebench.avrora.limits import DIFFERENCES
from motebench.comparison import Change, Comparison
from motebench.formatting import prefixed
from motebench.report import method, writers
from motebench.report.document import (
    Block,
    Bullets,
    Cell,
    Column,
    Document,
    Figure,
    Heading,
    Paragraph,
    Table,
)
from motebench.report.plotting import MARKERS, as_svg, colour, drawing
from motebench.report.publishing import write_printed
from motebench.report.results import Results, distinguishing, estimate_cell, title_of
from motebench.storage.files import write_atomically
from motebench.storage.manifest import Manifest
from motebench.storage.summary import Cell as CsvCell
from motebench.storage.summary import csv_bytes, factor_names

LEADING_METRICS = ("cycles", "energy", "net_energy")
MOST_PLOTTED = 40
TALLEST_IN = 8.0
LONGEST_LABEL = 30  # characters, on one line
_INTERVALS = (
    "An interval covers the scatter between captures and the stated accuracy of any instruments. "
    "Where both runs had the same instruments, their gain errors cancel in a ratio; otherwise they "
    "add. A ratio is left out where the first figure's interval is wider than ±30%."
)


def write_comparison(comparison: Comparison, folder: Path) -> Path:
    """NAME.pdf, .html, .tex and .csv, and each table alone under NAME/. Returns the PDF."""
    document = ComparisonReport(comparison).document()
    write_atomically(folder / f"{document.name}.csv", _as_csv(comparison))
    write_atomically(folder / f"{document.name}.html", writers.as_html(document))
    return write_printed(document, folder)


class ComparisonReport:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._sides = Results(comparison.before), Results(comparison.after)
        self._manifests = comparison.before.manifest, comparison.after.manifest
        self._names = _names(*self._manifests)
        compared = {change.before.point for change in comparison.changes}
        self._points = {p.entry.id: p for p in self._sides[0].points if p.entry.id in compared}
        factors = distinguishing(list(self._points.values()), ()) or ["task"]
        self._labels = {key: point.labels(factors) for key, point in self._points.items()}
        self._by_metric: dict[str, list[Change]] = {metric: [] for metric in LEADING_METRICS}
        for change in comparison.changes:
            self._by_metric.setdefault(change.before.metric, []).append(change)
        self._provenance = comparison.provenance

    def document(self) -> Document:
        first, second = (manifest.name for manifest in self._manifests)
        titles = dict.fromkeys(s.experiment.title or s.experiment.name for s in self._sides)
        return Document(
            name=f"{first}-compared" if first == second else f"{first}-compared-with-{second}",
            title=" and ".join(titles),
            subtitle=f"{self._names[0]} and {self._names[1].replace('Second', 'second')}, compared",
            provenance=self._provenance,
            body=[*self._plot(), *self._figures(), *self._left_out(), *self._models()],
            appendix=list(self._method()),
        )

    def _caption(self, text: str) -> str:
        return f"{text} {self._provenance} Intervals are 99%."

    def _plot(self) -> Iterator[Block]:
        known = {m: [c for c in changes if c.ratio] for m, changes in self._by_metric.items()}
        metrics = [metric for metric, changes in known.items() if changes][: len(LEADING_METRICS)]
        if not metrics or len(self._points) > MOST_PLOTTED:
            return
        lines = {point: line for line, point in enumerate(self._labels)}
        with drawing(min(1.0 + 0.3 * len(lines), TALLEST_IN)) as figure:
            axes = figure.add_subplot()
            axes.axvline(1, color="black", lw=0.6)
            for index, metric in enumerate(metrics):
                offset = 0.22 * (index - (len(metrics) - 1) / 2)
                ratios = {lines[c.before.point] + offset: c.ratio for c in known[metric] if c.ratio}
                axes.errorbar(
                    [ratio.value for ratio in ratios.values()],
                    list(ratios),
                    xerr=[ratio.half_width for ratio in ratios.values()],
                    fmt=MARKERS[index],
                    color=colour(index),
                    label=title_of(metric),
                )
            axes.set_yticks(range(len(lines)), self._labels.values())
            axes.set(xlabel=" / ".join(reversed(self._names)), ylim=(len(lines) - 0.5, -0.5))
            axes.ticklabel_format(axis="x", useOffset=False)
            axes.tick_params(axis="y", length=0)
            axes.grid(axis="x")
            figure.legend(loc="outside upper center", ncols=len(metrics))
            yield Figure(self._caption("The ratio at each point."), as_svg(figure))

    def _figures(self) -> Iterator[Block]:
        same = []
        for metric, changes in self._by_metric.items():
            if changes and changes[0].before.unit == "B" and all(map(_identical, changes)):
                same.append(title_of(metric))
            elif changes:
                yield Heading(title_of(metric))
                if metric == "cycles":
                    yield from self._agreement(changes)
                yield self._table(metric, changes)
        if same:
            yield Paragraph(f"The same in both runs at every point: {', '.join(same)}.")

    def _agreement(self, changes: Sequence[Change]) -> Iterator[Block]:
        counted = [c for c in changes if self._points[c.before.point].entry.computes]
        if not counted:
            return
        gaps = [abs(change.difference.value) for change in counted]
        text = f"{sum(gap < 0.5 for gap in gaps)} of {len(gaps)} computations agree to the cycle."
        if max(gaps) >= 0.5:
            worst = self._labels[counted[gaps.index(max(gaps))].before.point]
            text += f" The largest difference is {max(gaps):,.1f} cycles ({worst})."
        yield Paragraph(text)

    def _table(self, metric: str, changes: Sequence[Change]) -> Table:
        values = sorted(abs(change.before.estimate.value) for change in changes)
        unit, size = prefixed(values[len(values) // 2], changes[0].before.unit)
        title, wraps = title_of(metric), max(map(len, self._labels.values())) > LONGEST_LABEL
        head = title if unit in ("cycles", "1") else f"{title} ({unit})"
        columns = [Column(("Point",), numeric=False, prose=wraps)]
        columns += [Column((head, name)) for name in (*self._names, "Difference")]
        columns.append(Column(("Ratio",)))
        rows = [
            [
                Cell(self._labels[c.before.point] + (" (over the threshold)" if c.worse else "")),
                estimate_cell(c.before.estimate, size),
                estimate_cell(c.after.estimate, size),
                estimate_cell(c.difference, size),
                estimate_cell(c.ratio),
            ]
            for c in changes
        ]
        return Table(self._caption(f"{title}, and the second's ratio to the first."), columns, rows)

    def _left_out(self) -> Iterator[Block]:
        items = []
        for name, side, other in zip(self._names, self._sides, self._sides[::-1], strict=True):
            known = {point.entry.id for point in other.points if point.rows}
            if alone := [p.entry.id for p in side.points if p.rows and p.entry.id not in known]:
                items.append(f"{name} alone has {', '.join(alone)}.")
            items += [f"{name}: {p} failed: {why}" for p, why in side.run.manifest.failures.items()]
        if items:
            yield Heading("Points that are not compared")
            yield Bullets(items)

    def _models(self) -> Iterator[Block]:
        if {_simulator(manifest) for manifest in self._manifests} != {"Avrora", "motebench"}:
            return
        yield Heading("How the models differ")
        heads = ("", "Avrora", "motebench")
        columns = [Column((head,), numeric=False, prose=bool(head)) for head in heads]
        rows = [[Cell(text) for text in difference] for difference in DIFFERENCES]
        yield Table("Avrora's Mica2 and motebench's. Neither is a measurement.", columns, rows)

    def _method(self) -> Iterator[Block]:
        yield Heading("Method")
        yield Paragraph(_INTERVALS)
        caveats = [method.caveats(side) for side in self._sides]
        for name, own, other in zip(self._names, caveats, caveats[::-1], strict=True):
            yield from (Paragraph(f"{name}: {text}") for text in own if text not in other)
        yield from (Paragraph(text) for text in caveats[0] if text in caveats[1])
        facts = [
            {"Run": f"{side.run.manifest.name}/{side.run.folder.resolve().name}"}
            | dict(method.provenance(side.run.manifest))
            for side in self._sides
        ]
        columns = [Column(("Item",), numeric=False)]
        columns += [Column((name,), numeric=False, prose=True) for name in self._names]
        rows = [[Cell(item), *(Cell(f.get(item, "–")) for f in facts)] for item in _merged(facts)]
        yield Table(f"The runs. {self._provenance}", columns, rows)


def _merged(facts: Sequence[dict[str, str]]) -> list[str]:
    """Items that both have come first."""
    return sorted(facts[0] | facts[1], key=lambda item: not all(item in f for f in facts))


def _identical(change: Change) -> bool:
    return change.difference.value == change.difference.half_width == 0


def _simulator(manifest: Manifest) -> str:
    if manifest.on_avrora:
        return "Avrora"
    return "motebench" if manifest.source == "emulated" else "Measured"


def _names(first: Manifest, second: Manifest) -> tuple[str, str]:
    names = _simulator(first), _simulator(second)
    return ("First run", "Second run") if names[0] == names[1] else names


def _as_csv(comparison: Comparison) -> bytes:
    """Every figure in SI units, each with the ends of its interval."""
    factors = factor_names(change.before for change in comparison.changes)
    figures = ("first", "second", "difference", "ratio")
    header = ["target", "task", *factors, "metric", "unit"]
    header += [name + end for name in figures for end in ("", "_ci_low", "_ci_high")]
    header += [f"{side}_{label}" for side in figures[:2] for label in ("source", "runtime")]

    def line(change: Change) -> Iterator[CsvCell]:
        before, after = change.before, change.after
        yield from (before.target, before.task, *map(before.levels.get, factors))
        yield from (before.metric, before.unit)
        for e in (before.estimate, after.estimate, change.difference, change.ratio):
            yield from (float(f"{v:.9g}") for v in (e.value, e.low, e.high)) if e else [None] * 3
        for row, run in (before, comparison.before), (after, comparison.after):
            yield from (run.manifest.source_label, row.runtime)

    return csv_bytes([header, *map(line, comparison.changes)])
