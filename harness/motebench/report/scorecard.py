"""Every published figure beside ours, with the reason for any difference."""

from collections.abc import Iterator, Mapping, Sequence

from motebench.report.comparison import Comparison, published_comparisons
from motebench.report.document import DASH, Block, Cell, Column, Heading, Paragraph, Table
from motebench.report.results import (
    Results,
    distinguishing,
    estimate_cell,
    joint_provenance,
    number_cell,
    quoted_cell,
)
from motebench.report.sections import sections_of

_COLUMNS = (
    Column(("Point",), numeric=False, prose=True),
    Column(("Figure",), numeric=False),
    Column(("Source",), numeric=False),
    Column(("Paper",), uniform=False),
    Column(("Ours",), uniform=False),
    Column(("Ratio",), uniform=False),
    Column(("Why",)),
)
_BANDS = {"Within 10%": 1.1, "Within 2×": 2.0, "Further": float("inf")}
_INTRODUCTION = (
    "Each figure that a paper states is set beside ours, per operation. The ratio is ours over "
    "the paper's. Agreement is expected where the hardware or the protocol sets a figure, and "
    "not where it depends on code that we wrote afresh. Numbered notes under each table give the "
    "reasons."
)


def comparisons(results: Results) -> list[Comparison]:
    sections = sections_of(results.experiment, str(results.run.folder))
    own = (c for s in sections for c in s.comparisons(results, results.select(s.where)))
    return [*published_comparisons(results), *own]


def scorecard(
    papers: Mapping[str, Sequence[Results]], summaries: Sequence[Block]
) -> Iterator[Block]:
    """`summaries` follow the overview."""
    cards = {
        paper: found
        for paper, runs in papers.items()
        if (found := [(results, c) for results in runs if (c := comparisons(results))])
    }
    if not cards and not summaries:
        return
    yield from (Heading("Scorecard"), Paragraph(_INTRODUCTION))
    yield from [_overview([card for found in cards.values() for card in found])] if cards else []
    yield from summaries
    for paper, found in cards.items():
        yield Heading(paper, 2, listed=False)
        yield from (_table(results, compared) for results, compared in found)


def _ratio(comparison: Comparison) -> float | None:
    ours = comparison.ours
    return ours.value / comparison.paper if ours and comparison.paper else None


def _band(comparison: Comparison) -> str:
    """A published zero has no ratio: it is met if our interval holds it."""
    ratio, ours = _ratio(comparison), comparison.ours
    if ours and not comparison.paper and ours.low <= 0 <= ours.high:
        return next(iter(_BANDS))
    if ratio is None or ratio <= 0:
        return "Further"
    return next(name for name, limit in _BANDS.items() if max(ratio, 1 / ratio) <= limit)


def _overview(cards: Sequence[tuple[Results, list[Comparison]]]) -> Table:
    rows = []
    for results, compared in cards:
        bands = [_band(comparison) for comparison in compared if comparison.ours]
        counts = len(compared), *map(bands.count, _BANDS), len(compared) - len(bands)
        rows.append([Cell(results.title), *map(number_cell, counts)])
    heads = ("Figures", *_BANDS, "Failed")
    shown = len(heads) + any(row[-1].value for row in rows)
    columns = [Column(("Experiment",), numeric=False), *(Column((head,)) for head in heads)]
    provenance = joint_provenance([results for results, _ in cards])
    caption = f"Published figures, by the narrowest band around each that holds ours. {provenance}"
    return Table(caption, columns[:shown], [row[:shown] for row in rows])


def _table(results: Results, compared: Sequence[Comparison]) -> Table:
    names = distinguishing(results.points, ()) or ["task"]
    order = {point.entry.id: number for number, point in enumerate(results.points)}
    compared = sorted(compared, key=lambda comparison: order[comparison.point.entry.id])
    reasons = list(dict.fromkeys(comparison.why for comparison in compared if comparison.why))
    rows = [[Cell(_point(c, names)), *_cells(c, reasons)] for c in compared]
    caption = results.caption(f"{results.title}.", [c.point for c in compared])
    notes = [f"({number}) {why}" for number, why in enumerate(reasons, 1)]
    return Table(caption, _COLUMNS, rows, notes, nested=1)


def _point(comparison: Comparison, names: Sequence[str]) -> str:
    over = comparison.mean_over
    labels = comparison.point.labels(name for name in names if name != over)
    return ", ".join(filter(None, (labels, over and f"mean over {over}")))


def _cells(comparison: Comparison, reasons: list[str]) -> list[Cell]:
    size, signed, ratio = comparison.size, comparison.is_increase, _ratio(comparison)
    bare = comparison.unit in ("1", "operations", comparison.figure.lower())
    why = reasons.index(comparison.why) + 1 if comparison.why else None
    return [
        Cell(comparison.figure if bare else f"{comparison.figure} ({comparison.unit})"),
        Cell(comparison.cite),
        quoted_cell(comparison.paper / size, comparison.plus_minus / size, signed),
        estimate_cell(comparison.ours, size, signed),
        DASH if ratio is None else Cell(_ratio_text(ratio), value=ratio),
        Cell(f"({why})", value=why) if why else Cell(""),
    ]


def _ratio_text(ratio: float) -> str:
    size = abs(ratio)
    text = f"{ratio:.2g}" if size < 0.1 else f"{ratio:,.2f}" if size < 10 else f"{ratio:,.0f}"
    return text.replace("-", "−")
