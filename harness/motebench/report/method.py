"""The parts of a report that say how its figures were made, and how far to trust them."""

import math
from collections.abc import Iterator

from motebench.analysis.uncertainty import Estimate
from motebench.avrora import limits as avrora
from motebench.network.scenarios import is_scenario
from motebench.report.document import DASH, Block, Bullets, Cell, Column, Heading, Paragraph, Table
from motebench.report.results import PointResult, Results, distinguishing, title_of
from motebench.storage.manifest import Manifest

MOST_BUDGETS = 18
MOST_GAPS = 3
BUDGET_KINDS = ("scatter", "gain", "offset", "shunt", "supply", "time base", "edges", "baseline")
_CHAIN = (
    "For each capture the mote is powered up, sent its task, and left idle with its UART off "
    "while the meter records the baseline. A trigger pulse then starts the task, which a marker "
    "pin frames. Charge is the integral of current over that window, and energy is taken at the "
    "voltage that the mote had behind the meter's burden. Every capture's output is checked."
)
_COMPUTATION = (
    "A computation is repeated within its window, and the cost of an empty task in the same loop "
    "is subtracted. ROM and RAM are counted over an image without the task."
)
_INTERVALS = (
    "An interval covers the scatter between captures and the instruments' stated accuracy. A gain "
    "error that two figures share cancels in their ratio, and does not shrink with more captures."
)
_NETWORK = (
    "In each replicate every mote is sent its orders, listens in silence while its MAC learns the "
    "noise floor, and then runs the scenario. Figures come from the motes' serial logs, timed by "
    "their own crystals, and an interval covers the scatter between replicates. Compared points "
    "run with the same seeds, and a difference between them is taken seed by seed."
)
_EMULATED = (
    "No mote was measured. The firmware ran on motebench's emulator, whose currents come from "
    "datasheets and independent measurements and are not fitted to any paper reproduced here. "
    "The intervals do not cover that board model's own error."
)
_BUILTIN = (
    "The builtin runtime is motebench's own implementation of the operating system's interfaces "
    "and power behaviour. Its figures are not measurements of a TinyOS or Contiki release."
)


def caveats(results: Results) -> list[str]:
    manifest = results.run.manifest
    model = avrora.CAVEAT if manifest.on_avrora else _EMULATED
    emulated = [model] if manifest.source == "emulated" else []
    return emulated + ([_BUILTIN] if any(p.runtime == "builtin" for p in results.points) else [])


def failures(results: Results) -> Iterator[Block]:
    if failed := results.run.manifest.failures:
        yield Heading("Points that failed")
        names = ["target", "task", *distinguishing(results.points, ["target", "task"])]
        labels = {point.entry.id: point.labels(names) for point in results.points}
        yield Bullets([f"{labels.get(point, point)}: {why}" for point, why in failed.items()])


def assumptions(results: Results) -> Iterator[Block]:
    flagged = {p.entry.standing: None for p in results.points if p.entry.warning}
    if notes := [*results.experiment.notes, *filter(None, flagged), *_gaps(results)]:
        yield Heading("Assumptions and notes")
        yield Bullets(notes)


def _gaps(results: Results) -> list[str]:
    reasons = list(dict.fromkeys(entry.reason for entry in results.run.manifest.omitted))
    if not reasons:
        return []
    count = len(results.run.manifest.omitted)
    more = "; the run's manifest lists the rest" if reasons[MOST_GAPS:] else ""
    shown = ". ".join(reasons[:MOST_GAPS])
    return [f"Combinations that do not exist were not run ({count} of them). {shown}{more}."]


def method(results: Results) -> Iterator[Block]:
    yield Heading("Method")
    metered = [point for point in results.points if "net_energy" in point.rows]
    if metered:
        computes = any(point.entry.computes for point in metered)
        on_avrora = results.run.manifest.on_avrora
        chain = avrora.METHOD if on_avrora else _CHAIN
        yield Paragraph(f"{chain} {_COMPUTATION}" if computes else chain)
        yield from [] if on_avrora else [Paragraph(_INTERVALS)]
    if any(is_scenario(point.entry.task) for point in results.points):
        yield Paragraph(_NETWORK)
    yield from map(Paragraph, caveats(results))
    if metered:
        yield _budget(results, metered)
    columns = [Column(("Item",), numeric=False), Column(("Value",), numeric=False, prose=True)]
    rows = [[Cell(item), Cell(value)] for item, value in provenance(results.run.manifest)]
    yield Table(results.caption("The run.", results.points, intervals=False), columns, rows)


def _budget(results: Results, points: list[PointResult]) -> Table:
    metric = results.experiment.budget_metric
    names = distinguishing(points, ()) or ["task"]
    shown, selection = points, ""
    if len(points) > MOST_BUDGETS:
        ranked = sorted(points, key=lambda point: _relative_width(point.rows[metric].estimate))
        shown = [ranked[0], ranked[len(ranked) // 2], ranked[-1]]
        selection = f" These are the narrowest, the median and the widest of {len(points)} points."
    rows = []
    for point in shown:
        row = point.rows[metric]
        estimate, budget = row.estimate, row.estimate.budget()
        parts = [*(budget.get(kind) for kind in BUDGET_KINDS), estimate.half_width]
        rows.append(
            [Cell(point.labels(names)), Cell(str(row.n), value=row.n)]
            + [_percent(part, estimate.value) for part in parts]
        )
    columns = [Column(("Point",), numeric=False, prose=True), Column(("n",))]
    columns += [Column((kind.capitalize(),)) for kind in (*BUDGET_KINDS, "all")]
    text = (
        f"Uncertainty budget of {title_of(metric).lower()}: the half-width, in percent, that each "
        f"error would give alone, from n captures.{selection}"
    )
    return Table(results.caption(text, points), columns, rows)


def _relative_width(estimate: Estimate) -> float:
    return estimate.half_width / abs(estimate.value) if estimate.value else math.inf


def _percent(half_width: float | None, value: float) -> Cell:
    if not half_width or not value:
        return DASH
    share = 100 * half_width / abs(value)
    return Cell("<0.01" if share < 0.005 else f"{share:.2f}", value=share)


def provenance(manifest: Manifest) -> Iterator[tuple[str, str]]:
    virtual = "Virtual " if manifest.source == "emulated" and not manifest.on_avrora else ""
    for role, identity in manifest.instruments.items():
        yield f"{virtual}{role}".capitalize(), identity
    builds = {image.target: image for image in manifest.images.values()}
    for target, image in builds.items():
        yield target, "; ".join([*image.compilers.values(), " ".join(image.flags)]).strip("; ")
    yield "Seed", str(manifest.seed)
    yield "Started", manifest.started[:19].replace("T", " ") + " UTC"
    yield "Bench time", f"{manifest.bench_s:,.0f} s, with {manifest.retries} captures taken again"
    yield "motebench", manifest.motebench_version
