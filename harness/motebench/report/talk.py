"""The summary slide of "TinySec: Performance Characteristics", which spans several experiments."""

from collections.abc import Sequence
from dataclasses import dataclass

from motebench.report.document import DASH, Block, Cell, Column, Heading, Table
from motebench.report.results import Results, Where, estimate_cell, quoted_cell

_PLAIN = {"security": "none"}
_LEVELS = {"auth": "TinySec-Auth", "ae": "TinySec-AE"}


@dataclass(frozen=True)
class _Overhead:
    title: str
    experiment: str
    metric: str
    where: Where
    talk: tuple[float | None, float]  # percent, for each of `_LEVELS`; None is "negligible"
    note: str
    sign: int = 1


_OVERHEADS = (
    _Overhead(
        "Predicted",
        "energy_ae",
        "duration",
        {"payload": [24]},
        (1.5, 8),
        "the time on air of 24 bytes. The talk's is from the packet's size alone",
    ),
    _Overhead(
        "Energy", "energy_ae", "energy", {"payload": [24]}, (3, 10), "that of the same packet"
    ),
)


def talk_summary(everything: Sequence[Results]) -> list[Block]:
    """Nothing if none of its experiments was run."""
    runs = {results.run.manifest.name: results for results in everything}
    used = [runs[each.experiment] for each in _OVERHEADS if each.experiment in runs]
    if not used:
        return []
    columns = [Column(("Security",), numeric=False)]
    columns += [Column((f"{o.title} (%)", side)) for o in _OVERHEADS for side in ("ours", "talk")]
    rows = []
    for index, (level, title) in enumerate(_LEVELS.items()):
        rows.append([Cell(title)])
        for overhead in _OVERHEADS:
            quoted = overhead.talk[index]
            rows[-1].append(_ours(overhead, runs.get(overhead.experiment), level))
            rows[-1].append(Cell("negligible") if quoted is None else quoted_cell(quoted))
    provenance = " ".join(dict.fromkeys(results.provenance() for results in used))
    caption = (
        "The talk's summary: the overhead of each mode over a packet without security. A dash "
        f"stands for a point that was not run. {provenance} Intervals are 99%."
    )
    notes = [f"{o.title}: {o.note} ({o.experiment})." for o in _OVERHEADS]
    return [Heading("TinySec's overheads", 2, listed=False), Table(caption, columns, rows, notes)]


def _ours(overhead: _Overhead, results: Results | None, level: str) -> Cell:
    points = results.select({**overhead.where, "security": [level]}) if results else []
    increase = results.increase(points[0], overhead.metric, _PLAIN) if results and points else None
    return estimate_cell(increase * overhead.sign, 0.01) if increase else DASH
